-- The senses that most often share a sentence with a given one.
-- Parameters: sense, corpus, limit=20
-- A sense is a synset id. Its _key is NULL, or narrows it to one word of the synset.
WITH places AS MATERIALIZED (
    SELECT DISTINCT document, sentence FROM sense_assignments
    WHERE corpus = :corpus AND synset_id = :sense
        AND (CAST(:sense_key AS TEXT) IS NULL OR sense_key = :sense_key)
)
SELECT a.sense_key, a.definition, COUNT(*) AS uses
FROM sense_assignments a
WHERE a.corpus = :corpus AND a.synset_id <> :sense AND a.document IN (SELECT document FROM places)
    -- IS TRUE has both databases look each row up in a set, whatever size they expect it to be.
    AND (a.sentence || ' ' || a.document IN (SELECT sentence || ' ' || document FROM places)) IS TRUE
GROUP BY a.sense_key, a.definition
ORDER BY uses DESC, a.sense_key
LIMIT :limit
