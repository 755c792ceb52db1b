"""Tests of `wsdengine.runs`."""
