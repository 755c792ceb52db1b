-- A lexicon's irregular forms.
SELECT f.form, f.entry_id
FROM entries e JOIN forms f ON f.entry_id = e.id
WHERE e.lexicon_id = :lexicon
