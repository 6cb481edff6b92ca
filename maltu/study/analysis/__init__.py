"""LENNA's protocol for analysing conversations."""
