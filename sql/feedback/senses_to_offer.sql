-- What a language model is told about some senses, in the dictionary's order.
SELECT s.key, e.lemma, e.pos, y.lemmas, y.definition, y.examples
FROM senses s
JOIN entries e ON e.id = s.entry_id
JOIN synsets y ON y.id = s.synset_id
WHERE s.key IN (SELECT value FROM ${json_elements}(:keys))
    AND s.lexicon_id + 0 = :lexicon AND NOT s.is_retired
ORDER BY s.entry_id, s.rank, s.id
