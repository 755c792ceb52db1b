-- A lexicon's links between synsets, those lifted from senses included.
SELECT r.source_id, r.type, r.target_id
FROM synsets y JOIN synset_relations r ON r.source_id = y.id
WHERE y.lexicon_id = :lexicon
    AND COALESCE(y.extension_id, 0) <> :hidden AND COALESCE(r.extension_id, 0) <> :hidden
