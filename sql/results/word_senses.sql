-- Some senses in a dictionary's order, less those that are retired.
SELECT s.id, e.lemma, e.pos, s.rank, s.key AS sense_key, y.name AS synset_id, y.alias AS synset,
    y.ili, y.supersense, y.definition, s.replaced_by
FROM senses s
JOIN entries e ON e.id = s.entry_id
JOIN synsets y ON y.id = s.synset_id
WHERE s.id IN :senses AND NOT s.is_retired
ORDER BY e.lemma, CASE e.pos WHEN 'n' THEN 0 WHEN 'v' THEN 1 WHEN 'a' THEN 2 ELSE 3 END, s.rank
