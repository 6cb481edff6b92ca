"""Replies written by an OpenAI-compatible server. `client` is imported only when one is configured."""
