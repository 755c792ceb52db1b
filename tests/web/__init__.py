"""Tests of `wsdengine.web`."""
