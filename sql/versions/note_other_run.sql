-- Give a new version to each text whose rows differ between two runs.
UPDATE texts SET version = :version
WHERE corpus_id = :corpus AND state = ${live} AND (
    -- One of the new run's rows is not in the earlier run, as far as that was shown,
    EXISTS (
        SELECT 1 FROM assignments a
        WHERE a.text_id = texts.id AND a.run_id = :run AND NOT EXISTS (
            SELECT 1 FROM assignments e
            WHERE e.text_id = a.text_id AND e.run_id = :earlier AND e.start_char = a.start_char
                AND e.word = a.word AND COALESCE(e.sense_id, 0) = COALESCE(a.sense_id, 0)
                AND e.batch_id - :published_batch <= 0))
    -- or the earlier run has more.
    OR (SELECT COUNT(*) FROM assignments a WHERE a.text_id = texts.id AND a.run_id = :run)
        <> (SELECT COUNT(*) FROM assignments e WHERE e.text_id = texts.id AND e.run_id = :earlier))
