"""The conversation: register policy, replies, safety and state."""
