"""Tests of `wsdengine.methods`."""
