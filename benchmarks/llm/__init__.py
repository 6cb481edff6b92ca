"""Chats with real llama.cpp and Ollama servers on loopback: `make llm-check`."""
