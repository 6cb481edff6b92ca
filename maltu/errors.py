"""The root of Maltu's errors."""


class MaltuError(Exception):
    """A mistake that the user can put right. The message is one sentence that names the cause and the cure."""
