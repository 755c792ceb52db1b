-- All the senses of the words that have some keys, each with the lexicon's name for its meaning.
SELECT s.id, s.entry_id, s.key, m.name
FROM senses s JOIN meanings m ON m.sense_id = s.id
WHERE s.entry_id IN (
    SELECT entry_id FROM senses
    WHERE lexicon_id = :lexicon AND key IN (SELECT value FROM ${json_elements}(:keys)))
ORDER BY s.id
