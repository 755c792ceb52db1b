-- Some passages, with the analysis that their words come from.
SELECT p.id, p.text_id, t.name AS document, p.first_sentence, p.last_sentence, p.words, a.analysis
FROM passages p
JOIN texts t ON t.id = p.text_id
LEFT JOIN analysed a ON a.passage_id = p.id
WHERE p.id IN :passages
ORDER BY p.id
