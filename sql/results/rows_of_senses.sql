-- The rows of a corpus that have one of a few senses, found through the index by sense.
SELECT
    ${include results/parts/packed_rows}
FROM current_rows a
WHERE a.sense_id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:senses))
    -- Arithmetic keeps the planner from walking the whole corpus.
    AND a.corpus_id + 0 = :corpus
