"""The root of Maltu's errors."""


class MaltuError(Exception):
    """A mistake that the user can put right. The message is one sentence that names the cause and the cure."""


class UnreadableError(MaltuError):
    """A stored value that this key or this version cannot open. It is left as it is."""
