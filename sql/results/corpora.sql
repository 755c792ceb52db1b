-- Each corpus with its size.
SELECT c.name AS corpus, l.name AS lexicon, COUNT(DISTINCT t.id) AS documents,
    COALESCE(SUM(p.words), 0) AS words, c.current_run_id AS current_run, c.tagger
FROM corpora c
JOIN lexicons l ON l.id = c.lexicon_id
LEFT JOIN texts t ON t.corpus_id = c.id AND t.state = ${live}
LEFT JOIN passages p ON p.text_id = t.id
GROUP BY c.name, l.name, c.current_run_id, c.tagger
ORDER BY c.name
