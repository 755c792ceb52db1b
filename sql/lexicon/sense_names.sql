-- The current senses, each with what an extension or another lexicon matches it by.
SELECT s.id, s.synset_id, s.key, s.written, s.rank, s.count AS tag_count, e.lemma, e.pos, y.ili
FROM senses s
JOIN entries e ON e.id = s.entry_id
JOIN synsets y ON y.id = s.synset_id
WHERE s.lexicon_id = :lexicon AND NOT s.is_retired
ORDER BY s.id
