-- Every sense that a table of own senses has ever brought, oldest first.
SELECT e.lemma, e.pos, s.key, y.definition, y.examples, s.is_retired
FROM lexicons l
JOIN senses s ON s.extension_id = l.id
JOIN entries e ON e.id = s.entry_id
JOIN synsets y ON y.id = s.synset_id
WHERE l.name = :extension
ORDER BY s.id
