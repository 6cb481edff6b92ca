"""Coins, dice, random numbers, and choosing between things."""

from fractions import Fraction

from maltu.bot.replies.cards import checksum
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.topics import take_up
from maltu.bot.replies.names import Mention, topic_names
from maltu.bot.replies.skills.arithmetic import tokens_of

_MOST_DICE = 10
_LOTTERY = range(1, 46), 6
_NOT_TO_CHOOSE = ("people", "society", "idea", "health", "money", "work", "kind")


def draw(draft: Draft) -> bool:
    frame, random = draft.frame, draft.random
    again = draft.thread.spoken in ("coin", "dice") and frame.shows("another", "go-on")
    skill = draft.thread.spoken if again else frame.card.name
    draft.spoken = skill if again else draft.spoken
    if skill == "coin":
        return draft.say("chance", "coin", again=True, x=random.choice(draft.script.words("coin")))
    if skill not in ("dice", "pick"):
        return False
    numbers = [int(token) for token in tokens_of(draft) if isinstance(token, Fraction) and token > 0]
    if skill == "dice":
        sides = next((number for number in numbers if number > _MOST_DICE), 6)
        rolls = [random.randint(1, sides) for _ in range(next((n for n in numbers if n <= _MOST_DICE), 1))]
        return draft.say("chance", "dice", again=True, x=", ".join(map(str, rolls)))
    if draft.script.patterns.search("lottery", frame.text):
        return draft.say("chance", "lottery", again=True, x=", ".join(map(str, sorted(random.sample(*_LOTTERY)))))
    if draft.script.patterns.search("random number", frame.text):
        low, high = sorted(numbers[:2]) if len(numbers) > 1 else (1, max([*numbers, 10]))
        return draft.say("chance", "number", again=True, x=str(random.randint(low, high)))
    return False


def choose(draft: Draft) -> bool:
    """She picks only among things that she knows. Between bare nouns that she does not, lots are drawn."""
    frame, patterns = draft.frame, draft.script.patterns
    offers = patterns.search("either", frame.text) and (frame.asks or frame.is_short or frame.shows("recommend"))
    if not frame.is_harmless or not (frame.shows("ask-choice", "pick") or offers):
        return False
    options = {topic.card.name: topic for topic in frame.topics if topic.card.kind not in _NOT_TO_CHOOSE}
    if not options and frame.shows("pick"):  # they were named in the message before
        earlier = ((topic_names(draft.script.language).card(word), word) for word in draft.thread.words)
        options = {card.name: Mention(card, word, 0) for card, word in earlier if card and card.kind != "kind"}
    if len(options) > 1 and not patterns.search("yes or no", frame.text):
        likes = draft.persona.likes[draft.script.language]
        choice = max(options.values(), key=lambda option: (option.name in likes, checksum(option.card.name)))
        draft.say("chance", "choice", again=True, x=take_up(draft, choice))
        draft.spoken = choice.card.name
        draft.say(choice.card, "view")
        return True
    if frame.shows("pick") and (listed := patterns.search("options", frame.text)):
        count = len(
            [part for part in listed["options"].replace(",", " ").split() if part not in draft.script.words("hollow")]
        )
        ordinals = draft.script.words("ordinals")[:count]
        return count > 1 and draft.say("chance", "lots", again=True, x=draft.random.choice(ordinals))
    return frame.shows("pick") and draft.say("chance", "what", again=True)
