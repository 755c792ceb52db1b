-- The uses that an audit was drawn from, less those of texts that are no longer shown.
SELECT u.text_id, u.stratum, u.sense_key, u.answer, COALESCE(u.draw, -1) AS turn
FROM audited_uses u
JOIN texts t ON t.id = u.text_id AND t.state = ${live}
WHERE u.audit_id = :audit
ORDER BY u.text_id, u.start_char
