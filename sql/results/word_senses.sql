-- The current senses of some entries, in rank order.
SELECT s.id, e.lemma, e.pos, s.rank, s.key AS sense_key, y.name AS synset_id, y.ili, y.supersense,
    y.definition
FROM entries e
JOIN senses s ON s.entry_id = e.id
JOIN synsets y ON y.id = s.synset_id
WHERE e.id IN :entries AND NOT s.is_retired
ORDER BY e.lemma, CASE e.pos WHEN 'n' THEN 0 WHEN 'v' THEN 1 WHEN 'a' THEN 2 ELSE 3 END, s.rank
