-- The written words that a corpus has and its lexicon lacks.
SELECT c.name AS corpus, u.word, u.uses, u.documents
FROM (
    SELECT t.corpus_id, w.word, CAST(SUM(w.uses) AS BIGINT) AS uses,
        COUNT(DISTINCT w.text_id) AS documents
    FROM unlisted_words w
    JOIN texts t ON t.id = w.text_id AND t.state = ${live}
    GROUP BY t.corpus_id, w.word
) u
JOIN corpora c ON c.id = u.corpus_id
JOIN lexicons l ON l.id = c.lexicon_id
-- The wordnet lacks all of those, but the supplement or the user may have added some.
WHERE NOT EXISTS (
    SELECT 1 FROM entries e
    JOIN senses s ON s.entry_id = e.id AND NOT s.is_retired
    WHERE e.lexicon_id + 0 = c.lexicon_id
        AND (c.senses = 'wordnet' AND s.extension_id = l.supplement_id) IS NOT TRUE
        AND e.lemma IN (
            u.word,
            -- The regular forms of an added word are known too.
            CASE WHEN u.word LIKE '%s' OR u.word LIKE '%ed'
                THEN substr(u.word, 1, length(u.word) - 1) END,
            CASE WHEN u.word LIKE '%es' OR u.word LIKE '%ed'
                THEN substr(u.word, 1, length(u.word) - 2) END,
            CASE WHEN u.word LIKE '%ies' THEN substr(u.word, 1, length(u.word) - 3) || 'y' END,
            CASE WHEN u.word LIKE '%ing' THEN substr(u.word, 1, length(u.word) - 3) END,
            CASE WHEN u.word LIKE '%ing' THEN substr(u.word, 1, length(u.word) - 3) || 'e' END)
        AND s.extension_id IS NOT NULL)
