"""Fit the weights that join a method's evidence, and those that give its confidence."""
