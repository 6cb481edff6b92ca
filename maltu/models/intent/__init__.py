"""The user's mental state: the act of a message, the act expected next, and doubt, boredom or anger."""
