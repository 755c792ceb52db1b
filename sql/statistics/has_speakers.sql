-- Whether some shown text of these corpora has a speaker.
SELECT EXISTS (
    SELECT 1 FROM texts t
    JOIN text_parts p ON p.text_id = t.id
    WHERE t.corpus_id IN :corpora AND t.state = ${live} AND p.speaker IS NOT NULL)
