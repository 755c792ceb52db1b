-- A row of run 0 for each person's correction in some texts, unless its sense has left the lexicon.
INSERT INTO assignments (
    text_id, run_id, start_char, batch_id, sentence, sense_id, confidence, supersense_confidence,
    meaning_confidence, decided_by, word, source_id)
SELECT text_id, 0, start_char, 0, sentence, sense_id, ${confidence_scale}, ${confidence_scale},
    ${confidence_scale}, ${correction}, word, source_id
FROM (
    SELECT k.*, (
        SELECT MAX(COALESCE(s.replaced_by, s.id)) FROM senses s
        WHERE s.key = k.sense_key AND s.lexicon_id = c.lexicon_id AND NOT s.is_retired
    ) AS sense_id
    FROM corpora c CROSS JOIN corrected_spans k
    WHERE c.id = :corpus AND k.text_id IN :texts AND k.model IS NULL
) AS resolved
WHERE sense_key IS NULL OR sense_id IS NOT NULL
