"""Several short messages in a row, answered as one."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from maltu.bot.messages import Observation
from maltu.language.analysis import analyse
from maltu.language.types import Analysis


def merged(observations: Sequence[Observation], alarms: Callable[[Analysis], bool]) -> Observation:
    """All the words and warning signs, the reading of the longest message, and the register that the last one left."""
    latest_first = observations[::-1]
    lead = max(latest_first, key=lambda each: (each.medium != "sticker", len(each.analysis.text)))
    last = latest_first[0]
    analysis = analyse("\n".join(each.analysis.text for each in observations if each.medium != "sticker"))
    crisis = any(each.reading.crisis for each in observations) or alarms(analysis)  # also across messages
    intent = next((each for each in latest_first if each.reading.intent.state != "neutral"), lead).reading.intent
    return replace(
        lead,
        analysis=analysis if analysis.text else lead.analysis,
        reading=replace(
            lead.reading, register=last.reading.register, label=last.reading.label, crisis=crisis, intent=intent
        ),
        signs=[sign for each in observations for sign in each.signs],
        new_session=any(each.new_session for each in observations),
        wish=next((each.wish for each in latest_first if each.wish), None),
        offer_casual=last.reading.register != "casual" and any(each.offer_casual for each in observations),
    )
