-- The rows `a` of the passages `p`, as a list for each column. They are packed into one row
-- because moving a row to Python costs more than finding it. A missing number is written as -1.
${string_agg}(CAST(p.id AS TEXT), ',') AS passage_id,
${string_agg}(CAST(a.sentence AS TEXT), ',') AS sentence,
${string_agg}(CAST(a.start_char AS TEXT), ',') AS start_char,
CAST(${json_agg}(a.word) AS TEXT) AS word,
${string_agg}(CAST(a.sense_id AS TEXT), ',') AS sense_id,
${string_agg}(COALESCE(CAST(a.confidence AS TEXT), '-1'), ',') AS confidence,
${string_agg}(CAST(a.decided_by AS TEXT), ',') AS decided_by,
CAST(${json_agg}(a.source_id) AS TEXT) AS source_id,
${string_agg}(COALESCE(CAST(a.supersense_confidence AS TEXT), '-1'), ',') AS supersense_confidence,
${string_agg}(COALESCE(CAST(a.second_sense_id AS TEXT), '-1'), ',') AS second_sense_id,
${string_agg}(COALESCE(CAST(a.second_confidence AS TEXT), '-1'), ',') AS second_confidence,
${string_agg}(COALESCE(CAST(a.meaning_confidence AS TEXT), '-1'), ',') AS meaning_confidence
