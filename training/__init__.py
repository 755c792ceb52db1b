"""Builds the models that wsdengine ships. The only user of torch."""
