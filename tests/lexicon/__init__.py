"""Tests of `wsdengine.lexicon`."""
