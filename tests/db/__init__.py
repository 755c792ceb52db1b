"""Tests of `wsdengine.db`."""
