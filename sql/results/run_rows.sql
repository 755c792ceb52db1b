-- One run's rows in some passages.
WITH spans AS MATERIALIZED (
    SELECT id, text_id, start_char, start_char + length(text) AS end_char
    FROM passages WHERE id IN :passages
)
SELECT
    ${include results/parts/row_lists}
FROM spans p CROSS JOIN run_rows a
WHERE a.text_id = p.text_id AND a.start_char >= p.start_char AND a.start_char < p.end_char
    AND a.run = :run
