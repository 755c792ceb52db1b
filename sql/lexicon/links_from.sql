-- The links that start from some synsets.
SELECT source_id, type, target_id FROM synset_relations
WHERE source_id IN (SELECT CAST(value AS INTEGER) FROM ${json_elements}(:synsets))
