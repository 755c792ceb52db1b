-- The entries of some lemmas.
SELECT lemma, pos, id FROM entries
WHERE lexicon_id + 0 = :lexicon AND lemma IN (SELECT value FROM ${json_elements}(:names))
