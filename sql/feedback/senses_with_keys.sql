-- The senses of a lexicon that have some keys, each with its synset's example sentences.
SELECT s.key, s.id, s.synset_id, s.entry_id, y.examples
FROM senses s JOIN synsets y ON y.id = s.synset_id
WHERE s.key IN :keys AND s.lexicon_id = :lexicon AND NOT s.is_retired
ORDER BY s.id
