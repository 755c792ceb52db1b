-- The stretches of a corpus's shown texts that have a speaker, in reading order.
SELECT p.text_id, p.start_char, p.end_char, p.words, p.speaker
FROM texts t
JOIN text_parts p ON p.text_id = t.id
WHERE t.corpus_id = :corpus AND t.state = ${live} AND p.speaker IS NOT NULL
ORDER BY p.text_id, p.start_char
