-- Where a language model defined a missing sense, and the user has loaded that definition, make
-- the new sense its answer.
UPDATE corrected_spans SET sense_key = (
    SELECT MAX(s.key)
    FROM words w
    JOIN senses s ON s.entry_id = w.entry_id AND NOT s.is_retired
    JOIN synsets y ON y.id = s.synset_id AND y.definition = corrected_spans.definition
    WHERE w.text_id = corrected_spans.text_id AND w.sentence = corrected_spans.sentence
        AND w.start_char = corrected_spans.start_char)
WHERE definition IS NOT NULL AND sense_key IS NULL
    AND text_id IN (SELECT id FROM texts WHERE corpus_id = :corpus)
