-- Each shown document, with its text put together again from its passages.
SELECT c.name AS corpus, t.name AS document,
    (SELECT ${string_agg}(piece, '') FROM (
        SELECT p.text AS piece FROM passages p WHERE p.text_id = t.id ORDER BY p.start_char
    ) AS pieces) AS text,
    t.metadata,
    (SELECT SUM(p.words) FROM passages p WHERE p.text_id = t.id) AS words,
    t.version
FROM corpora c
JOIN texts t ON t.corpus_id = c.id AND t.state = ${live}
