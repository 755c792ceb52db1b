-- How often some senses are used, and in how many documents. A retired sense counts under its key.
SELECT s.key AS sense_key, CAST(SUM(n.uses) AS BIGINT) AS uses,
    COUNT(DISTINCT n.text_id) AS documents
FROM (
    SELECT a.sense_id, a.text_id, COUNT(*) AS uses
    FROM current_rows a
    WHERE a.sense_id IN :senses
        -- Arithmetic keeps the planner on the index by sense.
        AND a.corpus_id + 0 = :corpus
        AND (:is_any_text OR a.text_id + 0 IN (
            SELECT CAST(value AS BIGINT) FROM ${json_elements}(:texts)))
        AND (CAST(:least_confidence AS INTEGER) IS NULL OR a.confidence >= :least_confidence)
    GROUP BY a.sense_id, a.text_id
) n
JOIN senses s ON s.id = n.sense_id
GROUP BY s.key
