"""Tests of `wsdengine.evaluation`."""
