"""Which documents and uses a question is about.

`selection` has the one filter that every command and page shares, as a plain value. `texts` and
`senses` find what it stands for in a database. `metadata`, `ranges` and `dates` read fields.
"""
