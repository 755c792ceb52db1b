-- The synsets that have some names. A reloaded extension repeats its names, and the newest comes last.
SELECT name, id FROM synsets
WHERE lexicon_id + 0 = :lexicon AND name IN (SELECT value FROM ${json_elements}(:names))
ORDER BY id + 0
