-- The assignments most worth a look.
-- Parameters: corpus, limit=20
SELECT document, start_char, word, confidence, sense_key, definition
FROM sense_assignments
WHERE corpus = :corpus AND confidence IS NOT NULL
ORDER BY confidence, document, start_char
LIMIT :limit
