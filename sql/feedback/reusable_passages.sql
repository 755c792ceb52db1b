-- The passages that an earlier run has scored and a new one has not.
SELECT p.id, p.words, length(p.text) AS characters
FROM texts t
JOIN passages p ON p.text_id = t.id
JOIN scored earlier ON earlier.passage_id = p.id AND earlier.run_id = :earlier
WHERE t.corpus_id = :corpus AND t.state <> ${retired}
    AND NOT EXISTS (SELECT 1 FROM scored s WHERE s.passage_id = p.id AND s.run_id = :run)
ORDER BY p.id
