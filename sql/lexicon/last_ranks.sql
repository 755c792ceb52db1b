-- For each entry of some lemmas, the rank of its last current sense, apart from the supplement's.
SELECT e.lemma, e.pos, MAX(s.rank)
FROM entries e JOIN senses s ON s.entry_id = e.id
WHERE e.lexicon_id + 0 = :lexicon AND e.lemma IN (SELECT value FROM ${json_elements}(:names))
    AND NOT s.is_retired AND s.rank < :supplement_ranks
GROUP BY e.lemma, e.pos
