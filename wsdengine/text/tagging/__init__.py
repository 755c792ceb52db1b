"""Give each token its lemma and part of speech, with the shipped tagger or with spaCy."""
