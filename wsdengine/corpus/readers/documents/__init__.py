"""Readers of formats that hold running text, such as PDF, Word, HTML and e-mail."""
