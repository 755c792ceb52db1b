-- Each sense's uses in a corpus, by tenths of confidence; words with one sense are set apart.
SELECT a.sense_id, CASE WHEN a.decided_by <> 1 THEN a.confidence / 1000 END AS tenth, COUNT(*)
FROM current_rows a
WHERE a.corpus_id = :corpus
GROUP BY 1, 2
