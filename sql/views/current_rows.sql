-- Internal: the rows of each corpus's current run with corrections and rules applied, with ids in
-- place of names. overrides.py turns those into the assignments of run 0.
SELECT r.id AS run, r.method, c.id AS corpus_id, c.name AS corpus, c.lexicon_id, a.text_id,
    t.name AS document, a.sentence, a.start_char, a.word, a.sense_id, a.confidence,
    a.decided_by, a.source_id, a.run_id AS owner,
    a.supersense_confidence, a.second_sense_id, a.second_confidence, a.meaning_confidence
FROM corpora c
JOIN runs r ON r.id = c.current_run_id
JOIN texts t ON t.corpus_id = c.id AND t.state = ${live}
JOIN assignments a ON a.text_id = t.id
WHERE a.run_id IN (0, r.id)
    -- The batch is published. As arithmetic, no planner takes this for a range to scan.
    AND a.batch_id - r.published_batch <= 0
    -- A row with no sense is never shown. In run 0 it serves to hide the run's row.
    AND a.sense_id + 0 IS NOT NULL
    -- The row is of run 0, or no row of run 0 replaces it. The OR keeps the subquery out of
    -- the join: Postgres stops searching for the best order at eight tables.
    AND (a.run_id + 0 = 0 OR NOT EXISTS (
        SELECT 1 FROM assignments k
        WHERE k.text_id = a.text_id AND k.run_id = 0 AND k.start_char = a.start_char))
