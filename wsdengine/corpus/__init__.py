"""Read files into documents, decide which stored document each one is, and store them."""
