-- The senses that a word can get, in each entry's rank order.
SELECT s.entry_id, s.id, s.synset_id, s.count, s.kind, COALESCE(s.extension_id, 0)
FROM senses s
WHERE s.lexicon_id = :lexicon AND NOT s.is_retired AND s.replaced_by IS NULL
    AND COALESCE(s.extension_id, 0) <> :hidden
ORDER BY s.entry_id, s.rank
