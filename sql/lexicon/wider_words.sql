-- For each synset, the words of the synsets that it is a kind of, or else is like or derives from.
-- The most telling comes last. No synset is described by one that a later extension brought.
SELECT r.source_id, up.lemmas
FROM synset_relations r
JOIN synsets y ON y.id = r.source_id
JOIN synsets up ON up.id = r.target_id
WHERE y.lexicon_id = :lexicon AND r.type IN ('hypernym', 'instance_hypernym', 'similar', 'pertainym')
    AND (r.extension_id IS NULL OR r.extension_id = y.extension_id)
ORDER BY CASE WHEN r.type IN ('similar', 'pertainym') THEN 0 ELSE 1 END, r.target_id DESC
