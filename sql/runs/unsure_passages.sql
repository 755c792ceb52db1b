-- The passages in which a run gave one of some senses, and has no confidence for its meaning.
WITH unsure AS MATERIALIZED (
    SELECT DISTINCT text_id, sentence FROM assignments
    WHERE sense_id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:senses))
        AND batch_id IN (SELECT id FROM batches WHERE run_id = :run)
        AND meaning_confidence IS NULL
)
SELECT p.id, p.words, length(p.text) AS characters
FROM passages p
WHERE p.id IN (
    SELECT s.passage_id
    FROM unsure u JOIN sentence_spans s ON s.text_id = u.text_id AND s.number = u.sentence)
    AND p.text_id IN (SELECT id FROM texts WHERE corpus_id = :corpus AND state <> ${retired})
ORDER BY p.id
