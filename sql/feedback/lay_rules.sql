-- A row of run 0 for each use of a ruled word in some texts, where no correction has one.
WITH ruled AS MATERIALIZED (
    ${include feedback/ruled_entries}
),
-- The words say which entry a row belongs to, even a row to which the run gave no sense.
uses AS MATERIALIZED (
    SELECT text_id, start_char, word, entry_id FROM words
    WHERE text_id IN :texts
        AND entry_id IN (SELECT entry_id FROM ruled)
)
INSERT INTO assignments (
    text_id, run_id, start_char, batch_id, sentence, sense_id, confidence, supersense_confidence,
    meaning_confidence, decided_by, word, source_id)
SELECT a.text_id, 0, a.start_char, 0, a.sentence,
    (SELECT NULLIF(sense_id, 0) FROM ruled WHERE entry_id = w.entry_id),
    ${confidence_scale}, ${confidence_scale}, ${confidence_scale}, ${rule}, a.word, a.source_id
FROM runs r CROSS JOIN uses w CROSS JOIN assignments a
WHERE r.id = (SELECT current_run_id FROM corpora WHERE id = :corpus)
    AND a.text_id = w.text_id AND a.run_id = r.id AND a.start_char = w.start_char
    AND a.word = w.word AND a.batch_id - r.published_batch <= 0
ON CONFLICT DO NOTHING
