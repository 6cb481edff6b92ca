"""Whether a message calls for more than talk."""

from maltu.models.concern.judging import ConcernState, judge
from maltu.models.concern.verdict import FINDINGS, Finding, Verdict, gravest
from maltu.models.reading import Concern

__all__ = ["FINDINGS", "Concern", "ConcernState", "Finding", "Verdict", "gravest", "judge"]
