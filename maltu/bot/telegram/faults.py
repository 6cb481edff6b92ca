"""Logging a fault without the words that caused it."""

import logging
import traceback

from maltu.errors import MaltuError

log = logging.getLogger("maltu")


def log_fault(consequence: str, error: BaseException) -> None:
    """Logs where it happened and its type. An exception's own message can quote a user, or hold the token."""
    if isinstance(error, MaltuError):
        log.error("%s: %s", consequence, error)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s: %s\n%s", consequence, type(error).__name__, frames.rstrip())
