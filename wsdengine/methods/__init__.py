"""The methods that choose senses.

`base` says what a method is, and `batch` what it reads. `catalogue` lists the built-in ones.
"""
