"""Train the sense models: a large teacher, and the small student that learns from it."""
