-- The rows of some texts that have one of some senses, found by reading those texts.
SELECT
    ${include results/parts/packed_rows}
FROM current_rows a
WHERE a.text_id IN :texts
    -- Arithmetic keeps the planner off the index by sense.
    AND a.sense_id + 0 IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:senses))
GROUP BY a.text_id
