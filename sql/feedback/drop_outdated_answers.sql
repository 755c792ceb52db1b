-- Take back a language model's answers that a sense is missing, where the word now has own senses.
-- Otherwise they would teach that such uses have no sense.
DELETE FROM corrected_spans
WHERE definition IS NOT NULL AND sense_key IS NULL
    AND text_id IN (SELECT id FROM texts WHERE corpus_id = :corpus)
    AND EXISTS (
        SELECT 1 FROM words w
        JOIN senses s ON s.entry_id = w.entry_id AND NOT s.is_retired AND s.kind & ${own_kind} <> 0
        WHERE w.text_id = corrected_spans.text_id AND w.sentence = corrected_spans.sentence
            AND w.start_char = corrected_spans.start_char)
