-- Where two runs on one corpus chose different senses.
-- Parameters: run, other_run, limit=100
SELECT a.document, a.start_char, a.word, a.sense_key, b.sense_key AS other_sense_key,
    a.definition, b.definition AS other_definition
FROM run_assignments a
JOIN run_assignments b
    ON b.corpus = a.corpus AND b.document = a.document AND b.start_char = a.start_char
WHERE a.run = :run AND b.run = :other_run AND a.sense_key <> b.sense_key
ORDER BY a.document, a.start_char
LIMIT :limit
