-- The uses that an audit asks about, in the random order in which they were drawn.
SELECT t.name AS document, u.text_id, u.start_char, u.end_char, u.answer, u.model
FROM audited_uses u
JOIN texts t ON t.id = u.text_id AND t.state = ${live}
WHERE u.audit_id = :audit AND u.draw IS NOT NULL
ORDER BY u.draw
