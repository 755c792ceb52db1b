"""Tests of `wsdengine.api`."""
