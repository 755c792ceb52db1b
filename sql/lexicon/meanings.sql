-- Each sense of a lexicon, with the lowest id among the senses of its meaning.
SELECT s.id, MIN(s.id) OVER (PARTITION BY s.entry_id, m.name)
FROM senses s JOIN meanings m ON m.sense_id = s.id
WHERE s.lexicon_id = :lexicon
