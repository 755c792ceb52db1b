-- Each correction, by a person or by a language model.
-- It applies while its text is the one shown and its sense is in the lexicon.
SELECT c.name AS corpus, t.name AS document, k.start_char,
    k.start_char + length(k.word) AS end_char, k.word, k.sense_key,
    CASE WHEN t.state = ${live} AND (k.sense_key IS NULL OR EXISTS (
        SELECT 1 FROM senses s
        WHERE s.key = k.sense_key AND s.lexicon_id = c.lexicon_id AND NOT s.is_retired))
    THEN 'applied' ELSE 'stale' END AS status,
    k.model
FROM corrected_spans k
JOIN texts t ON t.id = k.text_id
JOIN corpora c ON c.id = t.corpus_id
