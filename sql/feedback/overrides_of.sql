-- What corrections, rules and language models have settled in some texts.
SELECT text_id, start_char, word, sense_id FROM assignments WHERE text_id IN :texts AND run_id = 0
