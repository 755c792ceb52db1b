-- The sentences of some texts, packed as "text,start,end" triples.
SELECT ${string_agg}(s.text_id || ',' || s.start_char || ',' || s.end_char, ',')
FROM sentence_spans s
WHERE s.text_id IN (SELECT CAST(value AS BIGINT) FROM ${json_elements}(:texts))
GROUP BY s.text_id
