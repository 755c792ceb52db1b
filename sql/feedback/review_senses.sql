-- The first rows of a corpus that have one of some senses and that nobody has settled.
SELECT a.text_id, a.start_char, a.sense_id, COALESCE(a.second_sense_id, 0),
    COALESCE(a.confidence, -1), COALESCE(a.meaning_confidence, -1)
FROM current_rows a
-- Arithmetic keeps the planner from walking the whole corpus.
WHERE a.sense_id IN :senses AND a.corpus_id + 0 = :corpus
    AND a.decided_by NOT IN (${correction}, ${rule}, ${model})
ORDER BY a.text_id + 0, a.start_char
LIMIT :limit
