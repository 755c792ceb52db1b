"""Turn files into documents.

What all formats share is here. Each format has its reader in `tables` or `documents`.
"""
