-- The words of some passages that are to get a sense.
SELECT p.id, w.sentence, w.start_char, w.entry_id, w.kinds, w.word, w.source_id
FROM passages p
JOIN words w ON w.text_id = p.text_id AND w.sentence BETWEEN p.first_sentence AND p.last_sentence
WHERE p.id IN :passages AND w.kinds <> 0
