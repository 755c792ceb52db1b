-- Forget the meanings of some of a lexicon's entries, or of all.
DELETE FROM meanings WHERE sense_id IN (
    SELECT s.id FROM senses s
    WHERE s.lexicon_id = :lexicon
        AND (:every_entry
            OR s.entry_id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:entries))))
