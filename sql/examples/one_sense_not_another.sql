-- The documents that use one sense and not another.
-- Parameters: sense, other_sense, corpus
-- A sense is a synset id. Its _key is NULL, or narrows it to one word of the synset.
SELECT document, COUNT(*) AS uses
FROM sense_assignments
WHERE corpus = :corpus AND synset_id = :sense AND sense_key = COALESCE(:sense_key, sense_key)
    AND document NOT IN (
        SELECT document FROM sense_assignments
        WHERE corpus = :corpus AND synset_id = :other_sense
            AND sense_key = COALESCE(:other_sense_key, sense_key))
GROUP BY document
ORDER BY uses DESC, document
