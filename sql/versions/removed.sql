-- The names that a corpus lost after some version, and that no shown text has taken since.
SELECT r.name, r.version FROM removed_documents r
WHERE r.corpus_id = :corpus AND r.version > :since AND NOT EXISTS (
    SELECT 1 FROM texts t WHERE t.name = r.name AND t.corpus_id = r.corpus_id AND t.state = ${live})
ORDER BY r.version, r.name
