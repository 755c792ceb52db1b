-- The sense that each of a corpus's rules gives to an entry. It is 0 for no sense.
SELECT entry_id, COALESCE(sense_id, 0) AS sense_id FROM (
    SELECT e.id AS entry_id, u.sense_key, (
        SELECT MAX(COALESCE(s.replaced_by, s.id)) FROM senses s
        WHERE s.key = u.sense_key AND s.lexicon_id = c.lexicon_id AND NOT s.is_retired
    ) AS sense_id
    FROM corpora c
    JOIN rules u ON u.corpus_id = c.id
    JOIN entries e ON e.lexicon_id = c.lexicon_id AND e.lemma = u.lemma AND e.pos = u.pos
    WHERE c.id = :corpus
) AS resolved
-- A rule whose sense has left the lexicon does not apply.
WHERE sense_key IS NULL OR sense_id IS NOT NULL
