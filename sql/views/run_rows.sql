-- Internal: every run's published rows as it chose them, with ids in place of names.
SELECT r.id AS run, r.method, c.id AS corpus_id, c.name AS corpus, c.lexicon_id, a.text_id,
    t.name AS document, a.sentence, a.start_char, a.word, a.sense_id, a.confidence,
    a.decided_by, a.source_id, a.run_id AS owner,
    a.supersense_confidence, a.second_sense_id, a.second_confidence, a.meaning_confidence
FROM corpora c
JOIN runs r ON r.corpus_id = c.id
JOIN texts t ON t.corpus_id = c.id AND t.state = ${live}
JOIN assignments a ON a.text_id = t.id
WHERE a.run_id = r.id
    -- The batch is published. As arithmetic, no planner takes this for a range to scan.
    AND a.batch_id - r.published_batch <= 0
    -- A run that has learned "no sense" for a word stores a row without one.
    AND a.sense_id + 0 IS NOT NULL
