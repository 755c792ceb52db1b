"""Tests of `wsdengine.text`."""
