-- What each entry puts into a context bag: every related synset of every sense, with repeats.
SELECT s.entry_id, r.type, r.target_id, COUNT(*)
FROM senses s
JOIN synset_relations r ON r.source_id = s.synset_id
WHERE s.lexicon_id = :lexicon AND NOT s.is_retired
    AND COALESCE(s.extension_id, 0) <> :hidden AND COALESCE(r.extension_id, 0) <> :hidden
GROUP BY s.entry_id, r.type, r.target_id
