-- The spans of a corpus that a person or a language model has answered, in order.
SELECT k.text_id, k.start_char, k.start_char + length(k.word) AS end_char
FROM corrected_spans k CROSS JOIN texts t
WHERE t.id = k.text_id AND t.corpus_id = :corpus
ORDER BY k.text_id, k.start_char
