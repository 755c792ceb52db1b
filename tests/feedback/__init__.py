"""Tests of `wsdengine.feedback`."""
