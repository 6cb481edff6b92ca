"""Encrypted state in SQLite or PostgreSQL: a record per user and chat, and the inbox of unanswered updates."""
