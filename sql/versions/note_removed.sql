-- Record that the shown ones among some texts no longer go by their names.
INSERT INTO removed_documents (corpus_id, name, version)
SELECT corpus_id, name, :version FROM texts WHERE id IN :texts AND state = ${live}
ON CONFLICT (corpus_id, name) DO UPDATE SET version = excluded.version
