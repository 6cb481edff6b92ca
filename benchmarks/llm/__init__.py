"""Chats with a real llama.cpp server on loopback: `make llm-check`."""
