-- For each target, the :reach nouns, verbs or adjectives (pos 0 to 2) on each side of it that the
-- lexicon has, across sentence and passage ends. Without `+ 0`, SQLite seeks only to the sentence.
SELECT p.id, t.start_char,
    (SELECT ${string_agg}(CAST(entry_id AS TEXT), ',') FROM (
        SELECT w.entry_id FROM words w
        WHERE w.text_id = t.text_id AND w.pos < 3
            AND (w.sentence, w.start_char) < (t.sentence, t.start_char + 0)
        ORDER BY w.sentence DESC, w.start_char DESC LIMIT :reach) AS earlier),
    (SELECT ${string_agg}(CAST(entry_id AS TEXT), ',') FROM (
        SELECT w.entry_id FROM words w
        WHERE w.text_id = t.text_id AND w.pos < 3
            AND (w.sentence, w.start_char) > (t.sentence, t.start_char + 0)
        ORDER BY w.sentence, w.start_char LIMIT :reach) AS later)
FROM passages p
JOIN words t ON t.text_id = p.text_id AND t.sentence BETWEEN p.first_sentence AND p.last_sentence
WHERE p.id IN :passages AND t.kinds <> 0
