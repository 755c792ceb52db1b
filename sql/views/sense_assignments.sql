-- Each word's sense in its corpus's current run, with corrections applied.
SELECT
    ${include views/parts/assignment_columns}
FROM current_rows a
JOIN lexicons l ON l.id = a.lexicon_id
JOIN senses s ON s.id = a.sense_id
JOIN entries e ON e.id = s.entry_id
JOIN synsets y ON y.id = s.synset_id
