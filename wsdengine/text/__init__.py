"""Find the words of a text that can have a sense. It knows no database."""
