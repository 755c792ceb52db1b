-- Each word's sense in every run, without corrections and rules.
SELECT a.run,
    ${include views/parts/assignment_columns}
FROM run_rows a
JOIN lexicons l ON l.id = a.lexicon_id
JOIN senses s ON s.id = a.sense_id
JOIN entries e ON e.id = s.entry_id
JOIN synsets y ON y.id = s.synset_id
