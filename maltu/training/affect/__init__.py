"""Fitting and evaluating the models of mood, emotions and sentiment."""
