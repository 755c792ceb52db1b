"""Word-sense disambiguation in batches: documents in, WordNet senses in SQL out."""

import lazy_loader

# The public names are in __init__.pyi. Each is imported when first used, so `--help` stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
