-- The irregular forms of a wordnet's own words.
SELECT e.lemma, e.pos, f.form
FROM forms f JOIN entries e ON e.id = f.entry_id
WHERE e.lexicon_id = :lexicon
    AND EXISTS (SELECT 1 FROM senses s WHERE s.entry_id = e.id AND s.extension_id IS NULL)
