"""A chat's portrait: what the models make of it, and how it changed."""
