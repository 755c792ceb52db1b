"""Apply what a corpus has learned from corrections, on top of any method."""
