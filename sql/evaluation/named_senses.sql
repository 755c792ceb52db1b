-- What marking needs to know of the senses with some keys.
SELECT
    sense.key AS name,
    sense.synset_id,
    synset.supersense,
    entry.lemma,
    entry.pos,
    sense.count AS uses,
    (
        SELECT sibling.key FROM senses sibling
        WHERE sibling.entry_id = sense.entry_id
        ORDER BY sibling.rank LIMIT 1
    ) AS first_key,
    sense.id AS sense_id,
    sense.entry_id
FROM senses sense
JOIN entries entry ON entry.id = sense.entry_id
JOIN synsets synset ON synset.id = sense.synset_id
WHERE sense.lexicon_id = :lexicon AND sense.key IN :keys
ORDER BY sense.id
