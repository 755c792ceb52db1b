-- For each [text, start, end] of a list, the rows that overlap it and start within :reach of it.
WITH spans AS MATERIALIZED (
    SELECT CAST(value ->> 0 AS BIGINT) AS text_id, CAST(value ->> 1 AS INTEGER) AS start_char,
        CAST(value ->> 2 AS INTEGER) AS end_char
    FROM ${json_rows}(:spans)
)
SELECT (
    SELECT
        ${include results/parts/packed_rows}
    FROM current_rows a
    WHERE a.text_id = s.text_id
        AND a.start_char >= s.start_char - :reach AND a.start_char < s.end_char
        AND a.start_char + length(a.word) > s.start_char
        -- The view says this too, but in a way that Postgres may not use for the index.
        AND a.owner IN (0, :run)
)
FROM spans s
