-- The columns that sense_assignments and run_assignments share.
a.corpus, a.document, a.sentence, a.start_char,
a.start_char + length(a.word) AS end_char, a.word, e.lemma, e.pos, s.key AS sense_key,
y.name AS synset_id, y.ili, y.supersense, y.definition,
CAST(a.confidence AS DOUBLE PRECISION) / ${confidence_scale} AS confidence,
CASE a.decided_by ${decided_by_names} END AS decided_by,
a.method, l.name AS lexicon, a.source_id,
y.alias AS synset,
CAST(a.supersense_confidence AS DOUBLE PRECISION) / ${confidence_scale} AS supersense_confidence,
-- A subquery costs nothing unless the column is asked for, and adds no table to the join.
(SELECT second.key FROM senses second WHERE second.id = a.second_sense_id) AS second_sense_key,
CAST(a.second_confidence AS DOUBLE PRECISION) / ${confidence_scale} AS second_confidence,
COALESCE(
    (SELECT o.name FROM own_meanings o WHERE o.corpus_id = a.corpus_id AND o.sense_key = s.key),
    (SELECT m.name FROM meanings m WHERE m.sense_id = s.id)) AS meaning,
CAST(a.meaning_confidence AS DOUBLE PRECISION) / ${confidence_scale} AS meaning_confidence,
${include views/parts/origin} AS origin
