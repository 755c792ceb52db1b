"""Tests that the docs' links lead somewhere and that their commands run."""
