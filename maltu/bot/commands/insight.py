"""Commands that show users what has been inferred about them. Gender and age are never among it."""

from statistics import fmean

from maltu.bot.commands.request import Request
from maltu.bot.messages import Attachment, Reply
from maltu.models.affect.trajectory import FEWEST_TO_SMOOTH, trajectory_png
from maltu.models.relationship.explanation import reasons

_WORTH_NAMING = 0.2  # the probability of the runner-up
_NOTICEABLE_CHANGE = 0.4  # in mean valence, from the earlier half of the messages to the later


def _percent(probability: float) -> str:
    """A guess is never shown as certain."""
    return f"{min(probability, 0.99):.0%}"


def _guess(request: Request) -> list[str]:
    book, state = request.book, request.conversation.relationship
    if state.time is None:
        return [book.say("why.nothing")]
    probabilities = state.probabilities
    ranked = sorted(probabilities, key=lambda label: -probabilities[label])
    label = ranked[0] if request.conversation.corrected_label else state.label or ranked[0]
    rival = next(other for other in ranked if other != label)
    key = "why.aside" if request.conversation.corrected_label else "why.sure" if state.label else "why.unsure"
    lines = [book.say(key, tie=book.term(f"tie:{label}"), percent=_percent(probabilities[label]))]
    if probabilities[rival] >= _WORTH_NAMING:
        key = "why.rival" if label == ranked[0] else "why.shifting"
        lines.append(book.say(key, tie=book.term(f"tie:{rival}"), percent=_percent(probabilities[rival])))
    if cues := reasons(request.pipeline.relationship.bundle, state, label):
        lines += ["", book.say("why.cues"), *(f"• {book.term(f'cue:{cue}')}" for cue in cues)]
        if state.calls and any(cue.startswith("calls_") for cue in cues):
            lines.append(book.term("why.calls", words=", ".join(state.calls)))
    return lines


def why(request: Request) -> Reply:
    book, conversation = request.book, request.conversation
    lines = _guess(request)
    if conversation.corrected_label:
        lines.insert(0, book.say("why.corrected", tie=book.term(f"tie:{conversation.corrected_label}")))
    key = "why.wish" if conversation.register.wish == book.register else "why.register"
    lines += ["", book.say(key, register=book.term(f"register:{book.register}")), book.say("why.correct")]
    return Reply("\n".join(lines))


def _trend(valences: list[int]) -> str:
    half = len(valences) // 2
    change = fmean(valences[half:]) - fmean(valences[:half])
    return "steady" if abs(change) < _NOTICEABLE_CHANGE else "rising" if change > 0 else "falling"


def mood(request: Request) -> Reply:
    book, valences = request.book, request.conversation.affect.valences
    if len(valences) < FEWEST_TO_SMOOTH:
        return Reply(book.say("mood.too_few", count=str(FEWEST_TO_SMOOTH)))
    sentences = [book.say("mood", count=str(len(valences))), book.say(f"mood.{_trend(valences)}")]
    if (latest := request.conversation.affect.mood) != "neutral":
        sentences.append(book.say(f"mood.{latest}"))
    picture = Attachment("photo", "maltu-mood.png", trajectory_png(valences))
    return Reply(" ".join([*sentences, book.say("mood.caveat")]), attachment=picture)
