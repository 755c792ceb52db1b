-- Remove the words that an earlier analysis found in some passages.
DELETE FROM words WHERE (text_id, sentence, start_char) IN (
    SELECT w.text_id, w.sentence, w.start_char
    FROM passages p
    JOIN words w
        ON w.text_id = p.text_id AND w.sentence BETWEEN p.first_sentence AND p.last_sentence
    WHERE p.id IN :passages)
