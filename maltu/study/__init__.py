"""Conversation analysis and simulated users."""
