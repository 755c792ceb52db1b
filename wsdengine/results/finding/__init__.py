"""Find where the uses that a `Selection` asks for stand in the texts.

`written` searches the index of written words, `rows` reads the rows that have a sense, and `uses`
puts the two together. `neighbours` finds what stands near those uses.
"""
