-- Rows that point to something that is not there.
SELECT 'passages have no document' AS fault, COUNT(*) AS cases FROM passages p
WHERE NOT EXISTS (SELECT 1 FROM texts t WHERE t.id = p.text_id)
UNION ALL
SELECT 'documents have no text', COUNT(*) FROM texts t
WHERE NOT EXISTS (SELECT 1 FROM passages p WHERE p.text_id = t.id)
UNION ALL
SELECT 'documents are shown twice', COUNT(*) FROM (
    SELECT 1 AS one FROM texts WHERE state = ${live} GROUP BY corpus_id, name HAVING COUNT(*) > 1
) AS twice
UNION ALL
SELECT 'senses have no entry or synset', COUNT(*) FROM senses s
WHERE NOT EXISTS (SELECT 1 FROM entries e WHERE e.id = s.entry_id)
    OR NOT EXISTS (SELECT 1 FROM synsets y WHERE y.id = s.synset_id)
UNION ALL
SELECT 'senses have no meaning', COUNT(*) FROM senses s
WHERE NOT EXISTS (SELECT 1 FROM meanings m WHERE m.sense_id = s.id)
UNION ALL
SELECT 'words have no sentence', COUNT(*) FROM words w
WHERE NOT EXISTS (
    SELECT 1 FROM sentence_spans s WHERE s.text_id = w.text_id AND s.number = w.sentence)
UNION ALL
SELECT 'assignments have no document', COUNT(*) FROM assignments a
WHERE NOT EXISTS (SELECT 1 FROM texts t WHERE t.id = a.text_id)
UNION ALL
SELECT 'assignments have no sense', COUNT(*) FROM assignments a
WHERE a.sense_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM senses s WHERE s.id = a.sense_id)
UNION ALL
SELECT 'assignments have no batch', COUNT(*) FROM assignments a
-- Run 0 follows from corrections and rules, and has no batches.
WHERE a.run_id <> 0 AND NOT EXISTS (SELECT 1 FROM batches b WHERE b.id = a.batch_id)
UNION ALL
SELECT 'corrections have no document', COUNT(*) FROM corrected_spans k
WHERE NOT EXISTS (SELECT 1 FROM texts t WHERE t.id = k.text_id)
UNION ALL
SELECT 'parts have no document', COUNT(*) FROM text_parts p
WHERE NOT EXISTS (SELECT 1 FROM texts t WHERE t.id = p.text_id)
UNION ALL
SELECT 'spans in another language have no document', COUNT(*) FROM foreign_spans f
WHERE NOT EXISTS (SELECT 1 FROM texts t WHERE t.id = f.text_id)
