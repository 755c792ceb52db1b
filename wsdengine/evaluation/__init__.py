"""Score a method against the answers of a test set."""
