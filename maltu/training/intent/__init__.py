"""Fitting and measuring the dialogue-act recogniser and the next-act predictor."""
