-- The senses typical of one corpus against another, by the ratio of their smoothed frequencies.
-- Parameters: corpus, other_corpus, limit=20
WITH counts AS (
    SELECT MIN(sense_key) AS sense_key, MIN(definition) AS definition,
        COUNT(*) FILTER (WHERE corpus = :corpus) AS uses,
        COUNT(*) FILTER (WHERE corpus = :other_corpus) AS other_uses
    FROM sense_assignments
    WHERE corpus IN (:corpus, :other_corpus)
    -- Joining nothing to the key keeps SQLite from walking every sense in the lexicon.
    GROUP BY sense_key || ''
)
SELECT sense_key, definition, uses, other_uses,
    ROUND((uses / (SUM(uses) OVER () + 1.0) + 0.0001)
        / (other_uses / (SUM(other_uses) OVER () + 1.0) + 0.0001), 2) AS ratio
FROM counts
ORDER BY ratio DESC, sense_key
LIMIT :limit
