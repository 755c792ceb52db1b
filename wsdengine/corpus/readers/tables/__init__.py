"""Readers of formats that hold a document in each row, such as CSV, Excel and JSON."""
