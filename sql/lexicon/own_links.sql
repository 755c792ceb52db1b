-- The links that start from the synsets of a user's senses, each with its target's name.
SELECT r.source_id, r.type, target.name
FROM senses s
JOIN synset_relations r ON r.source_id = s.synset_id
JOIN synsets target ON target.id = r.target_id
WHERE s.lexicon_id = :lexicon AND s.kind & ${own_kind} <> 0 AND NOT s.is_retired
