"""Analyse and score a corpus in batches, each exactly once, on one worker or many."""
