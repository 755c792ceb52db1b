-- A corpus's corrections. The sense's id is null for "no sense", and for one that is gone.
SELECT t.name AS document, k.text_id, k.start_char, k.start_char + length(k.word) AS end_char,
    k.sense_key, s.id AS sense_id, k.model,
    CASE WHEN t.state = ${live} THEN 1 ELSE 0 END AS is_live
FROM corrected_spans k
JOIN texts t ON t.id = k.text_id
LEFT JOIN senses s ON s.key = k.sense_key AND s.lexicon_id = :lexicon AND NOT s.is_retired
WHERE t.corpus_id = :corpus
ORDER BY k.text_id, k.start_char
