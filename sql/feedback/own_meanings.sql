-- The senses to which a corpus has given meanings of its own.
SELECT o.name AS meaning, o.sense_key AS sense, e.lemma, e.pos, y.definition
FROM own_meanings o
LEFT JOIN senses s ON s.key = o.sense_key AND s.lexicon_id = :lexicon AND NOT s.is_retired
LEFT JOIN entries e ON e.id = s.entry_id
LEFT JOIN synsets y ON y.id = s.synset_id
WHERE o.corpus_id = :corpus
ORDER BY e.lemma NULLS LAST, e.pos, o.name, s.rank
