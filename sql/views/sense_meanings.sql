-- The meaning of each sense, before any corpus has regrouped it.
SELECT l.name AS lexicon, e.lemma, e.pos, s.key AS sense_key, m.name AS meaning
FROM senses s
JOIN lexicons l ON l.id = s.lexicon_id
JOIN entries e ON e.id = s.entry_id
JOIN meanings m ON m.sense_id = s.id
WHERE NOT s.is_retired
