"""Layouts: the frames that other programs put round exported text, each described by a TOML file.

`catalogue` loads layouts, `applying` chooses one for a document and applies it, and `speakers` and
`dates` interpret what its patterns find.
"""
