"""Whether a message calls for more than talk: so far, signs of self-harm."""
