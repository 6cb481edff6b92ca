"""English: words and formality."""
