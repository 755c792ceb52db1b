"""The arithmetic of the methods: arrays in, scores out. It knows no database."""
