-- Forget how sure a corpus's runs were of the meanings of some senses. Run 0 is always sure.
UPDATE assignments SET meaning_confidence = NULL
WHERE sense_id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:senses))
    AND batch_id IN (
        SELECT b.id FROM runs r JOIN batches b ON b.run_id = r.id WHERE r.corpus_id = :corpus)
