-- Every sense of some words, with its meaning in a corpus.
SELECT s.id, s.key, s.entry_id, e.lemma, e.pos, COALESCE(o.name, m.name) AS meaning, s.is_retired
FROM senses s
JOIN entries e ON e.id = s.entry_id
JOIN meanings m ON m.sense_id = s.id
LEFT JOIN own_meanings o ON o.corpus_id = :corpus AND o.sense_key = s.key
WHERE s.entry_id IN :entries
ORDER BY s.is_retired, s.rank, s.entry_id
