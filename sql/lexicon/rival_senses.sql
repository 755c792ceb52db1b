-- Each of a user's senses, paired with each sense that the supplement has for the same word.
SELECT e.lemma, own.id AS own_id, COALESCE(own_synset.alias, own.key) AS own_name,
    own.synset_id AS own_synset, own_synset.definition AS own_definition,
    ours.id AS our_id, our_synset.alias AS our_name, our_synset.name AS our_synset_name,
    our_synset.definition AS our_definition,
    EXISTS (SELECT 1 FROM senses old WHERE old.entry_id = e.id AND old.extension_id IS NULL)
        AS is_in_wordnet,
    ours.replaced_by
FROM senses ours
JOIN senses own ON own.entry_id = ours.entry_id AND own.extension_id <> ours.extension_id
JOIN entries e ON e.id = ours.entry_id
JOIN synsets our_synset ON our_synset.id = ours.synset_id
JOIN synsets own_synset ON own_synset.id = own.synset_id
WHERE ours.lexicon_id = :lexicon AND ours.extension_id = :supplement
    AND NOT ours.is_retired AND NOT own.is_retired
ORDER BY own.id, ours.id
