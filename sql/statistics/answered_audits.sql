-- The audits of a corpus that have at least one answer.
SELECT a.id, a.corpus_id, a.lemma, a.grouped_by, a.bin, a.sample_size, a.run_id
FROM audits a
WHERE a.corpus_id = :corpus
    AND EXISTS (SELECT 1 FROM audited_uses u WHERE u.audit_id = a.id AND u.answer IS NOT NULL)
ORDER BY a.id
