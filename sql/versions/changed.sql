-- A corpus's shown texts whose version is above a number.
SELECT id, name, version FROM texts
WHERE corpus_id = :corpus AND state = ${live} AND version > :since
ORDER BY id
