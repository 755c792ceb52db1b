-- The synsets above each of some senses.
SELECT s.id AS sense_id, up.name AS ancestor
FROM senses s
JOIN ancestors a ON a.synset_id = s.synset_id AND a.depth > 0
JOIN synsets up ON up.id = a.ancestor_id
WHERE s.id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:senses))
