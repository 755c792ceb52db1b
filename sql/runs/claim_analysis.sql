-- Mark passages as analysed, and return those that were not already, and still exist.
INSERT INTO analysed (passage_id, analysis)
SELECT id, :analysis FROM passages WHERE id IN :passages ORDER BY id
ON CONFLICT (passage_id) DO UPDATE SET analysis = excluded.analysis
    WHERE analysed.analysis <> excluded.analysis
RETURNING passage_id
