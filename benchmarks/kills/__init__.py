"""Kill commands at random moments, and check that no row is ever lost or doubled.

Each command first runs undisturbed, which gives the rows to expect. Then, on a copy of the same
database, it is killed and repeated until it ends by itself, and must leave the same rows.
"""
