"""Things that the bot can do, beside talking. Each is a move."""
