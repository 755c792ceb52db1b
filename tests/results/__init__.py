"""Tests of `wsdengine.results`."""
