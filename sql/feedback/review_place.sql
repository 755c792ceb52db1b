-- The document and the span of one of a run's rows.
SELECT t.name AS document, a.text_id, a.start_char, a.start_char + length(a.word) AS end_char
FROM assignments a JOIN texts t ON t.id = a.text_id
WHERE a.text_id = :text AND a.run_id = :run AND a.start_char = :start
