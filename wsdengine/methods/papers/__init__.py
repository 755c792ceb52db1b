"""The methods of the two papers: divergence from randomness, and Lesk's gloss overlap."""
