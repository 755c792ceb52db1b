-- The rows named `a`, packed as results/finding/rows.py reads them.
${string_agg}(
    a.text_id || ',' || a.start_char || ',' || length(a.word) || ',' || a.sense_id || ','
        || COALESCE(a.confidence, -1) || ',' || a.decided_by,
    ',')
