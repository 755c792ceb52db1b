-- Where each stretch of a document stands in its file: a page, a time, a column or a speaker.
SELECT c.name AS corpus, t.name AS document, p.start_char, p.end_char,
    p.page, p.start_seconds, p.end_seconds, p.text_column, p.speaker
FROM corpora c
JOIN texts t ON t.corpus_id = c.id AND t.state = ${live}
JOIN text_parts p ON p.text_id = t.id
