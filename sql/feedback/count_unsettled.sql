-- How many of a corpus's rows nobody has settled. The count stops at a limit.
SELECT COUNT(*) FROM (
    SELECT 1 FROM current_rows a
    WHERE a.corpus_id = :corpus AND a.decided_by NOT IN (${correction}, ${rule}, ${model})
    LIMIT :limit
) unsettled
