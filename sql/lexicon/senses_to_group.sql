-- The senses of some entries or of all, with what their meanings are named from. Within an entry
-- the wordnet's come first, and the retired ones last.
SELECT s.id, s.entry_id, s.key, s.written, y.lemmas, y.definition, s.synset_id, s.replaced_by
FROM senses s JOIN synsets y ON y.id = s.synset_id
WHERE s.lexicon_id = :lexicon
    AND (:every_entry
        OR s.entry_id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:entries)))
ORDER BY s.entry_id, s.is_retired, s.kind & ${own_kind}, s.rank, s.id
