-- A word's senses by year, or by any other metadata field.
-- Parameters: lemma, field=year, corpus
SELECT CAST(d.metadata ->> CAST(:field AS TEXT) AS TEXT) AS value, a.sense_key, a.definition,
    COUNT(*) AS uses
FROM sense_assignments a
JOIN documents d ON d.corpus = a.corpus AND d.document = a.document
WHERE a.corpus = :corpus AND a.lemma = :lemma
GROUP BY 1, 2, 3
ORDER BY 1, 4 DESC, 2
