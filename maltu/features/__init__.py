"""Content, cue, context and lexical features, and the running session."""
