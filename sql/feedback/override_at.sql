-- The correction or the ruled use that covers an offset of a text.
SELECT a.start_char, a.word, a.sense_id, a.decided_by
FROM assignments a
WHERE a.text_id = :text AND a.run_id = 0
    AND a.start_char <= :start AND a.start_char + length(a.word) > :start
    -- The other rows of run 0 only hide rows that a correction overlaps.
    AND (a.decided_by IN (${rule}, ${model}) OR EXISTS (
        SELECT 1 FROM corrected_spans k
        WHERE k.text_id = a.text_id AND k.start_char = a.start_char AND k.model IS NULL))
