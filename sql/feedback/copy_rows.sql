-- Give a run an earlier run's rows in some passages, wherever it has none of its own.
WITH spans AS MATERIALIZED (
    SELECT text_id, start_char, start_char + length(text) AS end_char
    FROM passages WHERE id IN :passages
)
INSERT INTO assignments (
    text_id, run_id, start_char, batch_id, sentence, sense_id, confidence, decided_by, word,
    source_id, supersense_confidence, second_sense_id, second_confidence, meaning_confidence)
SELECT a.text_id, :run, a.start_char, :batch, a.sentence, a.sense_id, a.confidence, a.decided_by,
    a.word, a.source_id, a.supersense_confidence, a.second_sense_id, a.second_confidence,
    a.meaning_confidence
FROM spans p CROSS JOIN assignments a
WHERE a.text_id = p.text_id AND a.run_id = :earlier
    AND a.start_char >= p.start_char AND a.start_char < p.end_char
ON CONFLICT DO NOTHING
