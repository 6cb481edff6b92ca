"""Simulated users, who type to the real bot with and without its adaptation policy."""
