-- A row of run 0 for each use of a ruled word in some texts, where no correction has one.
WITH ruled AS MATERIALIZED (
    SELECT e.id AS entry_id, u.sense_key, (
        SELECT MAX(COALESCE(s.replaced_by, s.id)) FROM senses s
        WHERE s.key = u.sense_key AND s.lexicon_id = c.lexicon_id AND NOT s.is_retired
    ) AS sense_id
    FROM corpora c
    JOIN rules u ON u.corpus_id = c.id
    JOIN entries e ON e.lexicon_id = c.lexicon_id AND e.lemma = u.lemma AND e.pos = u.pos
    WHERE c.id = :corpus
),
-- The words say which entry a row belongs to, even a row to which the run gave no sense.
uses AS MATERIALIZED (
    SELECT text_id, start_char, word, entry_id FROM words
    WHERE text_id IN :texts
        AND entry_id IN (SELECT entry_id FROM ruled WHERE sense_key IS NULL OR sense_id IS NOT NULL)
)
INSERT INTO assignments (
    text_id, run_id, start_char, batch_id, sentence, sense_id, confidence, supersense_confidence,
    meaning_confidence, decided_by, word, source_id)
SELECT a.text_id, 0, a.start_char, 0, a.sentence,
    (SELECT sense_id FROM ruled WHERE entry_id = w.entry_id), ${confidence_scale}, ${confidence_scale},
    ${confidence_scale}, ${rule}, a.word, a.source_id
FROM runs r CROSS JOIN uses w CROSS JOIN assignments a
WHERE r.id = (SELECT current_run_id FROM corpora WHERE id = :corpus)
    AND a.text_id = w.text_id AND a.run_id = r.id AND a.start_char = w.start_char
    AND a.word = w.word AND a.batch_id - r.published_batch <= 0
ON CONFLICT DO NOTHING
