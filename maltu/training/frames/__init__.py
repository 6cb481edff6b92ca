"""Fits the model that tells which reply card a message shows."""
