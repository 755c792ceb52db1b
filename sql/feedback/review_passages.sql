-- The rows of some passages that no correction or rule has settled.
WITH spans AS MATERIALIZED (
    SELECT text_id, start_char, start_char + length(text) AS end_char
    FROM passages WHERE id IN :passages
)
SELECT a.text_id, a.start_char, a.sense_id, COALESCE(a.second_sense_id, 0),
    COALESCE(a.confidence, -1), COALESCE(a.meaning_confidence, -1)
FROM spans p CROSS JOIN current_rows a
WHERE a.text_id = p.text_id AND a.start_char >= p.start_char AND a.start_char < p.end_char
    -- The view says this too, but in a way that Postgres may not use for the index.
    AND a.owner IN (0, :run)
    AND a.decided_by NOT IN (${correction}, ${rule}, ${model})
ORDER BY a.text_id + 0, a.start_char
