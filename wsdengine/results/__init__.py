"""Read stored results: queries, concordances, statistics and exports. Nothing here writes."""
