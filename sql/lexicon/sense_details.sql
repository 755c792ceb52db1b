-- What users are shown about some senses.
SELECT s.id, e.lemma, e.pos, s.key AS sense_key, y.name AS synset_id, y.ili, y.supersense,
    y.definition, y.alias AS synset, m.name AS meaning,
    ${include views/parts/origin} AS origin
FROM senses s
JOIN lexicons l ON l.id = s.lexicon_id
JOIN entries e ON e.id = s.entry_id
JOIN synsets y ON y.id = s.synset_id
JOIN meanings m ON m.sense_id = s.id
WHERE s.id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:senses))
