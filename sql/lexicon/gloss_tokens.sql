-- The words of each synset's gloss, as a list of term ids for each of its parts.
SELECT g.synset_id, g.lemmas, g.definition, g.examples
FROM synsets y JOIN gloss_tokens g ON g.synset_id = y.id
WHERE y.lexicon_id = :lexicon AND COALESCE(y.extension_id, 0) <> :hidden
ORDER BY y.id
