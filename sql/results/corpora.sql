-- Each corpus with its size.
SELECT c.name, l.name, COUNT(DISTINCT t.id), CAST(COALESCE(SUM(p.words), 0) AS BIGINT),
    c.current_run_id
FROM corpora c
JOIN lexicons l ON l.id = c.lexicon_id
LEFT JOIN texts t ON t.corpus_id = c.id AND t.state = 0
LEFT JOIN passages p ON p.text_id = t.id
GROUP BY c.name, l.name, c.current_run_id
ORDER BY c.name
