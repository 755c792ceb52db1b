-- Whose the sense `s` of the lexicon `l` is.
CASE WHEN s.extension_id IS NULL THEN 'wordnet'
    WHEN s.extension_id = l.supplement_id THEN 'supplement' ELSE 'own' END
