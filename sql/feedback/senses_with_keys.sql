-- The senses of a lexicon that have some keys, each with its synset's example sentences.
-- A sense of the supplement that a user's has replaced stands for the user's.
SELECT named.key, s.id, s.synset_id, s.entry_id, y.examples
FROM senses named
JOIN senses s ON s.id = COALESCE(named.replaced_by, named.id)
JOIN synsets y ON y.id = s.synset_id
WHERE named.key IN :keys AND named.lexicon_id = :lexicon AND NOT named.is_retired
ORDER BY s.id
