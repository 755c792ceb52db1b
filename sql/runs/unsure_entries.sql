-- The readings of the words, in some passages, for whose meaning a run has no confidence.
SELECT DISTINCT w.entry_id, w.other_entry_id
FROM passages p
JOIN words w ON w.text_id = p.text_id AND w.sentence BETWEEN p.first_sentence AND p.last_sentence
JOIN assignments a ON a.text_id = w.text_id AND a.run_id = :run AND a.start_char = w.start_char
WHERE p.id IN :passages AND a.meaning_confidence IS NULL AND a.sense_id + 0 IS NOT NULL
