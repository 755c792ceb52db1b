-- A lexicon's current senses, in each entry's rank order.
SELECT s.entry_id, s.id, s.synset_id, s.count, s.kind
FROM senses s
WHERE s.lexicon_id = :lexicon AND NOT s.is_retired
ORDER BY s.entry_id, s.rank
