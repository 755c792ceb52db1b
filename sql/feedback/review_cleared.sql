-- The first rows to which a run's lessons gave no sense, and that nobody has settled.
SELECT a.text_id, a.start_char, 0, a.second_sense_id, a.confidence, a.confidence
FROM runs r
JOIN batches b ON b.run_id = r.id AND b.id <= r.published_batch
JOIN assignments a ON a.batch_id = b.id AND a.sense_id IS NULL
JOIN texts t ON t.id = a.text_id AND t.state = ${live}
-- Arithmetic keeps the planner from walking the whole run.
WHERE r.id = :run AND a.run_id + 0 = r.id AND a.second_sense_id IS NOT NULL
    AND NOT EXISTS (
        SELECT 1 FROM assignments k
        WHERE k.text_id = a.text_id AND k.run_id = 0 AND k.start_char = a.start_char)
ORDER BY a.text_id + 0, a.start_char
LIMIT :limit
