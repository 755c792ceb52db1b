"""The tests. Their folders mirror the package, and `support` holds what they share."""
