"""Fitting the model of concerns."""
