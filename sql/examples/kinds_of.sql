-- Every kind of a thing that a corpus mentions, such as every animal.
-- Parameters: sense, corpus
SELECT a.lemma, a.sense_key, a.definition, COUNT(*) AS uses
FROM hypernyms h
JOIN sense_assignments a ON a.lexicon = h.lexicon AND a.synset_id = h.synset_id
WHERE a.corpus = :corpus AND h.ancestor_id = :sense
GROUP BY a.lemma, a.sense_key, a.definition
ORDER BY uses DESC, a.sense_key
