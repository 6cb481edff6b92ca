"""Content, cue, context and lexical features, and the running session."""

# Weights record this, and those of another version are refused. It rises when a hashed n-gram or a column takes on
# another meaning, and not when one is added.
FEATURE_VERSION = 1
