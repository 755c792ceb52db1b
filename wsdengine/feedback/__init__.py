"""What users tell the engine: corrections, rules, reviews, and learning from them."""
