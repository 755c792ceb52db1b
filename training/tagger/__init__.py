"""Train the tagger, which finds parts of speech, names and multiwords."""
