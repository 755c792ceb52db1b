-- The uses in a corpus that have been answered, each with its entry and the answer's sense.
SELECT k.text_id, k.start_char, k.start_char + length(k.word) AS end_char,
    COALESCE(s.entry_id, w.entry_id) AS entry_id, COALESCE(a.sense_id, 0) AS sense_id
FROM corrected_spans k
JOIN texts t ON t.id = k.text_id AND t.corpus_id = :corpus AND t.state = ${live}
JOIN words w ON w.text_id = k.text_id AND w.sentence = k.sentence AND w.start_char = k.start_char
JOIN assignments a ON a.text_id = k.text_id AND a.run_id = 0 AND a.start_char = k.start_char
LEFT JOIN senses s ON s.id = a.sense_id
WHERE w.entry_id IS NOT NULL
