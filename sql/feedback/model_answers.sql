-- The answers that language models have given on a corpus's shown texts.
SELECT k.text_id, k.start_char, k.word, k.model, k.definition, e.lemma, e.pos
FROM corrected_spans k
JOIN texts t ON t.id = k.text_id AND t.corpus_id = :corpus AND t.state = ${live}
LEFT JOIN words w ON w.text_id = k.text_id AND w.sentence = k.sentence AND w.start_char = k.start_char
LEFT JOIN entries e ON e.id = w.entry_id
WHERE k.model IS NOT NULL
ORDER BY t.name, k.start_char
