"""Rates, kept as one number per key: the time at which its allowance is whole again."""

_FIRST_PRUNING = 1024


class Pace:
    """`rate` events a second for each key, after a first `burst`. A rate of 0 is no limit."""

    def __init__(self, rate: float, burst: int = 1) -> None:
        self._interval = 1 / rate if rate else 0.0
        self._slack = (burst - 1) * self._interval
        self._whole_at: dict[int, float] = {}
        self._prune_at = _FIRST_PRUNING

    def wait(self, key: int, now: float) -> float:
        """Seconds until the key's next event is due."""
        return max(0.0, self._whole_at.get(key, now) - self._slack - now)

    def book(self, key: int, now: float) -> float:
        """Take the next place, and return the seconds until it is due."""
        if not self._interval:
            return 0.0
        wait = self.wait(key, now)
        self._whole_at[key] = max(now, self._whole_at.get(key, now)) + self._interval
        if len(self._whole_at) > self._prune_at:
            self._whole_at = {key: time for key, time in self._whole_at.items() if time > now}
            self._prune_at = max(_FIRST_PRUNING, 2 * len(self._whole_at))
        return wait

    def allows(self, key: int, now: float) -> bool:
        """Take a place if one is free now."""
        return not self.wait(key, now) and not self.book(key, now)
