-- The files from which each corpus has documents.
SELECT DISTINCT c.name, t.source_root
FROM texts t JOIN corpora c ON c.id = t.corpus_id
WHERE t.source_kind = :kind
