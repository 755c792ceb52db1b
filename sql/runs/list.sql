-- Each run with its progress. Only the newest version of a text counts as work to do.
WITH work AS (
    SELECT t.corpus_id, p.id, p.words
    FROM texts t JOIN passages p ON p.text_id = t.id
    WHERE t.state = 1 OR (t.state = 0 AND NOT EXISTS (
        SELECT 1 FROM texts n WHERE n.name = t.name AND n.corpus_id = t.corpus_id AND n.state = 1))
),
progress AS (
    SELECT r.id, SUM(w.words) AS total,
        SUM(w.words) FILTER (WHERE s.passage_id IS NOT NULL) AS done,
        COUNT(*) FILTER (WHERE s.passage_id IS NULL OR s.batch_id > r.published_batch) AS open
    FROM runs r
    JOIN work w ON w.corpus_id = r.corpus_id
    LEFT JOIN scored s ON s.passage_id = w.id AND s.run_id = r.id
    GROUP BY r.id
)
SELECT r.id, c.name AS corpus, r.method, r.options, r.model, r.created,
    COALESCE(c.current_run_id, 0) = r.id AS is_current,
    COALESCE(g.total, 0) AS total, COALESCE(g.done, 0) AS done, COALESCE(g.open, 0) AS open,
    (SELECT SUM(b.words) / NULLIF(SUM(b.seconds), 0) FROM batches b WHERE b.run_id = r.id) AS speed,
    (SELECT COUNT(*) FROM left_out p
     WHERE p.corpus_id = c.id AND p.stage IN ('analysis', 'run ' || r.id)) AS failures
FROM runs r
JOIN corpora c ON c.id = r.corpus_id
LEFT JOIN progress g ON g.id = r.id
ORDER BY r.id
