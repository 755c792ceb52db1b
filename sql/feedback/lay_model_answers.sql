-- A row of run 0 for each of a language model's answers in some texts, where the current run has a
-- row for just those words, and no correction or rule has settled it.
INSERT INTO assignments (
    text_id, run_id, start_char, batch_id, sentence, sense_id, confidence, supersense_confidence,
    meaning_confidence, decided_by, word, source_id)
SELECT text_id, 0, start_char, 0, sentence, sense_id, ${confidence_scale}, ${confidence_scale},
    ${confidence_scale}, ${model}, word, source_id
FROM (
    SELECT k.*, (
        SELECT MAX(COALESCE(s.replaced_by, s.id)) FROM senses s
        WHERE s.key = k.sense_key AND s.lexicon_id = c.lexicon_id AND NOT s.is_retired
    ) AS sense_id
    FROM corpora c CROSS JOIN corrected_spans k
    WHERE c.id = :corpus AND k.text_id IN :texts AND k.model IS NOT NULL AND EXISTS (
        SELECT 1 FROM assignments a
        WHERE a.text_id = k.text_id AND a.run_id = c.current_run_id
            AND a.start_char = k.start_char AND a.word = k.word)
) AS resolved
WHERE sense_key IS NULL OR sense_id IS NOT NULL
ON CONFLICT DO NOTHING
