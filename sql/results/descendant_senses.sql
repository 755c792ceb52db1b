-- The senses of a synset and of everything below it.
SELECT s.id FROM ancestors a JOIN senses s ON s.synset_id = a.synset_id
WHERE a.ancestor_id = :synset
