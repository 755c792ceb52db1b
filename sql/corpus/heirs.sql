-- Corrected texts that are on their way out, each with a newly stored text that reads the same.
SELECT former.id AS former_id, heir.id AS heir_id
FROM (SELECT DISTINCT text_id FROM corrected_spans) corrected
CROSS JOIN texts former
CROSS JOIN texts heir
WHERE former.id = corrected.text_id AND former.corpus_id = :corpus
    -- The digest of a text that has a frame goes on after the text's own 24 digits.
    AND heir.digest BETWEEN substr(former.digest, 1, 24) AND substr(former.digest, 1, 24) || 'g'
    AND heir.corpus_id = :corpus
    AND heir.state <> ${retired}
    -- A text is new until it is analysed, so this holds after an interrupted command too.
    AND NOT EXISTS (
        SELECT 1 FROM passages p JOIN analysed a ON a.passage_id = p.id WHERE p.text_id = heir.id)
    AND NOT EXISTS (SELECT 1 FROM corrected_spans s WHERE s.text_id = heir.id)
    -- It has been replaced or pruned, or its replacement is waiting.
    AND (former.state = ${retired} OR (former.state = ${live} AND EXISTS (
        SELECT 1 FROM texts newer
        WHERE newer.name = former.name AND newer.corpus_id = :corpus AND newer.state = ${waiting})))
ORDER BY former.id, heir.id
