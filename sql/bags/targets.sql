-- The words of some passages that are to get a sense: all of them, or the uses of some entries.
-- It is one row of JSON lists, because moving a row to Python costs more than finding it.
SELECT
    CAST(${json_agg}(p.id) AS TEXT) AS passage_id,
    CAST(${json_agg}(w.sentence) AS TEXT) AS sentence,
    CAST(${json_agg}(w.start_char) AS TEXT) AS start_char,
    CAST(${json_agg}(w.entry_id) AS TEXT) AS entry_id,
    CAST(${json_agg}(w.kinds) AS TEXT) AS kinds,
    CAST(${json_agg}(w.word) AS TEXT) AS word,
    CAST(${json_agg}(w.source_id) AS TEXT) AS source_id,
    -- Words that an earlier format stored have none of the last four.
    CAST(${json_agg}(COALESCE(w.certainty, ${confidence_scale})) AS TEXT) AS certainty,
    CAST(${json_agg}(COALESCE(w.letter_case, 0)) AS TEXT) AS letter_case,
    CAST(${json_agg}(COALESCE(w.other_entry_id, -1)) AS TEXT) AS other_entry_id,
    CAST(${json_agg}(COALESCE(w.other_share, 0)) AS TEXT) AS other_share
FROM passages p
JOIN words w ON w.text_id = p.text_id AND w.sentence BETWEEN p.first_sentence AND p.last_sentence
WHERE p.id IN :passages
    AND w.kinds <> 0  -- the others are only context
    AND (:every_entry OR w.entry_id IN :entries OR w.other_entry_id IN :entries)
