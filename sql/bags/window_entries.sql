-- For each sentence, the bag of its entries, and the bag of those within :reach sentences of it,
-- across passage ends. The second is put together from the first, so each word is read once.
WITH sentences AS MATERIALIZED (
    SELECT p.id AS passage_id, s.number,
        s.number BETWEEN p.first_sentence AND p.last_sentence AS is_in_passage,
        (SELECT ${string_agg}(CAST(w.entry_id AS TEXT), ',') FROM words w
         WHERE w.text_id = s.text_id AND w.sentence = s.number) AS bag
    FROM passages p
    JOIN sentence_spans s ON s.text_id = p.text_id
        AND s.number BETWEEN p.first_sentence - :reach AND p.last_sentence + :reach
    WHERE p.id IN :passages
),
windows AS (
    SELECT passage_id, number, is_in_passage, bag,
        ${string_agg}(bag, ',') OVER (
            PARTITION BY passage_id ORDER BY number
            ROWS BETWEEN :reach PRECEDING AND :reach FOLLOWING) AS window_bag
    FROM sentences
)
SELECT passage_id, number, bag, window_bag FROM windows WHERE is_in_passage
