"""Kim and Kwon's context features."""

from datetime import datetime

CONTEXT = ("hour", "night", "weekend")


def context_features(local_time: datetime) -> list[float]:
    hour = local_time.hour
    return [float(hour), float(hour >= 21 or hour < 9), float(local_time.weekday() >= 5)]
