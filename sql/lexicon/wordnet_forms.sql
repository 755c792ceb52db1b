-- The irregular forms of a wordnet's own words. A first load runs this before the indexes are
-- built, so the subquery must not be run once for each form.
SELECT e.lemma, e.pos, f.form
FROM forms f JOIN entries e ON e.id = f.entry_id
WHERE e.lexicon_id = :lexicon
    AND e.id + 0 IN (SELECT entry_id FROM senses WHERE extension_id IS NULL)
