-- Give a new version to each text of which a run scored a passage after some batch.
UPDATE texts SET version = :version
WHERE id IN (
    SELECT p.text_id FROM scored s JOIN passages p ON p.id = s.passage_id
    WHERE s.run_id = :run AND s.batch_id > :after_batch)
