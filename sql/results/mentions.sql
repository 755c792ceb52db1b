-- The first uses of a few senses, in reading order, found through the index by sense.
SELECT a.text_id, a.start_char, a.word, a.sense_id, a.confidence, a.decided_by, a.corpus, a.document
FROM current_rows a
WHERE a.sense_id IN :senses
    -- Here and in the order, arithmetic keeps the planner from walking the whole corpus.
    AND a.corpus_id + 0 = :corpus
    AND (:is_any_text OR a.text_id + 0 IN (
        SELECT CAST(value AS BIGINT) FROM ${json_elements}(:texts)))
    AND (CAST(:least_confidence AS INTEGER) IS NULL OR a.confidence >= :least_confidence)
ORDER BY a.text_id + 0, a.start_char
LIMIT :limit
