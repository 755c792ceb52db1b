-- Give an answer to each sampled use that a span overlaps. A model never overrules a person.
UPDATE audited_uses SET answer = :answer, model = :model
WHERE audit_id IN (SELECT id FROM audits WHERE corpus_id = :corpus)
    AND text_id = :text AND start_char < :end AND end_char > :start AND draw IS NOT NULL
    AND (CAST(:model AS TEXT) IS NULL OR answer IS NULL OR model IS NOT NULL)
