-- The rows that nobody has settled, and that have another sense than in an earlier run.
-- Keys are compared too, since loading own senses again gives them new ids.
SELECT t.name AS document, a.text_id, a.start_char, a.start_char + length(a.word) AS end_char,
    e.sense_id AS old_id, a.sense_id AS new_id
FROM texts t
JOIN assignments a ON a.text_id = t.id AND a.run_id = :run
JOIN assignments e ON e.text_id = a.text_id AND e.run_id = :earlier AND e.start_char = a.start_char
WHERE t.corpus_id = :corpus AND t.state = ${live}
    AND COALESCE(a.sense_id, 0) <> COALESCE(e.sense_id, 0)
    AND NOT EXISTS (
        SELECT 1 FROM senses s JOIN senses z ON z.key = s.key
        WHERE s.id = a.sense_id AND z.id = e.sense_id)
    AND NOT EXISTS (
        SELECT 1 FROM assignments k
        WHERE k.text_id = a.text_id AND k.run_id = 0 AND k.start_char = a.start_char)
