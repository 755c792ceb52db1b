-- Whether a person's correction overlaps a span.
SELECT COUNT(*) FROM corrected_spans
WHERE text_id = :text AND start_char < :end AND start_char + length(word) > :start
    AND model IS NULL
