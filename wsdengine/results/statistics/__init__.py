"""Counts by sense, and the measures that corpus linguists make of them.

A question has a `Selection` of documents and uses, and a `Unit` under which the uses are added up.
SQL returns whole numbers and NumPy does the arithmetic, so both databases agree.
"""
