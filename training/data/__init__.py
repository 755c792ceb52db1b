"""Read the labelled and the plain text that the models learn from."""
