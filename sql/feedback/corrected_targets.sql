-- A corpus's corrections whose span is that of an analysed target, with the target's passage.
SELECT s.passage_id, k.start_char, w.entry_id, w.other_entry_id, k.sense_key, k.model
FROM corrected_spans k CROSS JOIN texts t CROSS JOIN words w CROSS JOIN sentence_spans s
WHERE t.id = k.text_id AND t.corpus_id = :corpus AND t.state = ${live}
    AND w.text_id = k.text_id AND w.sentence = k.sentence AND w.start_char = k.start_char
    AND w.word = k.word AND w.kinds <> 0
    AND s.text_id = k.text_id AND s.number = k.sentence
ORDER BY t.name, k.start_char
