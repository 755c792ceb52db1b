"""Tests of `wsdengine.cli`."""
