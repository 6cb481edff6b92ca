"""Several short messages in a row, answered as one."""

from collections.abc import Sequence
from dataclasses import replace

from maltu.bot.messages import Observation
from maltu.bot.safety.screening import verdict_alone
from maltu.language.analysis import analyse
from maltu.models.concern import gravest


def merged(observations: Sequence[Observation]) -> Observation:
    """All the words and warning signs, the reading of the longest message, and the register that the last one left."""
    if len(observations) == 1:
        return observations[0]
    latest_first = observations[::-1]
    lead = max(latest_first, key=lambda each: (each.medium != "sticker", len(each.analysis.text)))
    last = latest_first[0]
    analysis = analyse("\n".join(each.analysis.text for each in observations if each.medium != "sticker"))
    verdict = gravest([*(each.verdict for each in observations), verdict_alone(analysis)])
    intent = next((each for each in latest_first if each.reading.intent.state != "neutral"), lead).reading.intent
    return replace(
        lead,
        analysis=analysis if analysis.text else lead.analysis,
        reading=replace(
            lead.reading,
            register=last.reading.register,
            label=last.reading.label,
            concern=verdict.concern,
            intent=intent,
        ),
        verdict=verdict,
        signs=[sign for each in observations for sign in each.signs],
        new_session=any(each.new_session for each in observations),
        wish=next((each.wish for each in latest_first if each.wish), None),
        offer_casual=last.reading.register != "casual" and any(each.offer_casual for each in observations),
    )
