"""The classes that describe a writer, in labels and in readings alike."""

from typing import Literal, get_args

Relationship = Literal["family", "work", "acquaintance", "lover", "friend"]

RELATIONSHIPS: tuple[Relationship, ...] = get_args(Relationship)
CLOSE: tuple[Relationship, ...] = ("friend", "family", "lover")
GENDERS = ("female", "male")
AGES = ("10s", "20s", "30s", "40s", "50s", "60s", "70s")
