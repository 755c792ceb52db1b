"""Tests of `wsdengine.corpus`."""
