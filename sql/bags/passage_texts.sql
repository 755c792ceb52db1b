-- The text of some passages, and where their sentences begin, in no particular order.
SELECT p.id, p.text_id, p.start_char, p.first_sentence, p.is_tokenised, p.marks, p.text,
    (SELECT ${string_agg}(CAST(s.start_char AS TEXT), ',') FROM sentence_spans s
     WHERE s.text_id = p.text_id AND s.number BETWEEN p.first_sentence AND p.last_sentence)
    AS sentence_starts,
    p.frame
FROM passages p
WHERE p.id IN :passages
ORDER BY p.id
