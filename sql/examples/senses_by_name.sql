-- A word's senses by the first characters of the documents' names, such as a year or a decade.
-- Parameters: lemma, length=4, corpus
SELECT substr(document, 1, CAST(:length AS INTEGER)) AS prefix, sense_key, definition,
    COUNT(*) AS uses
FROM sense_assignments
WHERE corpus = :corpus AND lemma = :lemma
GROUP BY 1, 2, 3
ORDER BY 1, 4 DESC, 2
