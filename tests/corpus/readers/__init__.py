"""Tests of `wsdengine.corpus.readers`."""
