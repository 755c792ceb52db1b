"""Cut text into passages, sentences and tokens."""
