-- The language models that gave some of an audit's answers.
SELECT DISTINCT u.model
FROM audited_uses u
WHERE u.audit_id = :audit AND u.model IS NOT NULL
ORDER BY u.model
