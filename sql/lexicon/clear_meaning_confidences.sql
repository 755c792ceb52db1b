-- Forget how sure any run was of the meanings of the words that have some senses.
UPDATE assignments SET meaning_confidence = NULL
WHERE run_id <> 0 AND meaning_confidence IS NOT NULL AND sense_id IN (
    SELECT s.id FROM senses moved JOIN senses s ON s.entry_id = moved.entry_id
    WHERE moved.id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:senses)))
