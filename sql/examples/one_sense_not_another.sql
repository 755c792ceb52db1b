-- The documents that use one sense and not another.
-- Parameters: sense, other_sense, corpus
-- A sense is a synset id. Its _key is NULL, or narrows it to one word of the synset.
SELECT document, COUNT(*) AS uses
FROM sense_assignments
WHERE corpus = :corpus AND synset_id = :sense
    AND (CAST(:sense_key AS TEXT) IS NULL OR sense_key = :sense_key)
    AND document NOT IN (
        SELECT document FROM sense_assignments
        WHERE corpus = :corpus AND synset_id = :other_sense
            AND (CAST(:other_sense_key AS TEXT) IS NULL OR sense_key = :other_sense_key))
GROUP BY document
ORDER BY uses DESC, document
