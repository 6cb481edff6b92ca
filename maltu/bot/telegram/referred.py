"""Which messages have had their referral, so that mending a typo in one does not bring it up again."""

from cachetools import TTLCache

from maltu.bot.telegram.arrivals import Arrival
from maltu.models.concern import Finding

_MOST_MESSAGES = 10_000
_EDITABLE_SECONDS = 48 * 3600


class Referred:
    """In memory only. After a restart, an edit may repeat a referral."""

    def __init__(self) -> None:
        self._findings: TTLCache[tuple[int, int | None], Finding] = TTLCache(_MOST_MESSAGES, _EDITABLE_SECONDS)

    def note(self, arrival: Arrival, finding: Finding) -> None:
        self._findings[arrival.chat, arrival.message_id] = finding

    def repeats(self, arrival: Arrival, finding: Finding) -> bool:
        return arrival.edited and self._findings.get((arrival.chat, arrival.message_id)) == finding
