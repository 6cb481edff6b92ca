"""One reply in the making: chooses lines that fit and have not just been said, and fills their slots."""

import re

from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.bot.replies.script import Line, Lines, Script, Topic, checksum
from maltu.bot.replies.sentence import Sentence
from maltu.bot.replies.state import TalkState, keep
from maltu.bot.replies.voices import voice_of
from maltu.bot.replies.wording import fill, in_register, operator_text, slots_of
from maltu.language.korean.hangul import with_particle

REMEMBERED_LINES = 100

_TOPIC_TURNS = 3  # for how long "the topic" is the last one named
_MOST_ECHOES_IN_A_ROW = 2
_AS_AN_AI = re.compile(r"(?:^|(?<=[저나]는 )|(?<=[,.!] ))AI(?:라서|라|인) |(?:As|Being) an AI, ")
_NAMES_A_FAVOURITE = re.compile("(?:제일|가장|젤) ?(?:좋|편|재)|최애")
_CLAUSE_SLOTS = frozenset({"echo", "agreed", "stem", "verb", "linked", "will", "doing", "done", "provided", "whether"})
_OWN_INTEREST = frozenset({"like", "want", "me", "fragment", "habit", "ongoing"})
_NOT_SO = frozenset({"negated", "forbidding", "supposing", "guess", "want", "hope", "coarse", "sweeping"})
_NO_SMALL_TALK = frozenset({"negated", "lacks", "dislike", "gloomy", "tears", "downbeat", "other"})
_ANSWERS = frozenset({"like", "recommend", "limit", "advice"})  # asked for, so better repeated than withheld


def _is_the_point(traits: set[str]) -> bool:
    """Whether the topic is what the user is talking about, and so worth more words."""
    if not traits.isdisjoint(("like", "want", "question", "fragment", "told:job", "told:home", "told:pet")):
        return True
    if {"pleasure", "item"} <= traits and traits.isdisjoint(("downbeat", "tears")):
        return True
    return "exact" in traits and traits.isdisjoint(("can", "downbeat")) and not traits.isdisjoint(("direct", "small"))


class Draft:
    def __init__(
        self, script: Script, persona: Persona, state: TalkState, observation: Observation, sentence: Sentence
    ) -> None:
        self.script, self.persona, self.state, self.observation = script, persona, state, observation
        self.sentence = sentence  # the one being answered
        self.register = observation.reading.register
        self.voice = voice_of(observation.reading.label)
        self.parts: list[str] = []
        self.question = 0
        self.values: dict[str, str] = {}  # slots that the composer sets
        self._before: list[str] = []  # the earlier sentences of the lines that are being worded
        self._seed = checksum(f"{state.turns} {observation.analysis.text[:40]} {len(state.said)}")

    def roll(self, sides: int) -> int:
        """A die that depends only on the state and the message."""
        self._seed = (self._seed * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self._seed >> 33) % sides

    def chance(self, percent: int) -> bool:
        return self.roll(100) < percent

    @property
    def text(self) -> str:
        return " ".join(self.parts)

    @property
    def asks(self) -> bool:
        return bool(self.parts) and self.parts[-1].endswith("?")

    def say(self, lines: list[Line] | None, *, again: bool = False) -> bool:
        """Add one of the lines, if one fits. With `again`, a line that was said recently will do."""
        text = self._choose(lines, again=again) if lines else None
        if not text or (not again and text in self.parts):
            return False
        self.parts.append(text)
        return True

    def say_common(self, name: str, *, again: bool = False) -> bool:
        return self.say(self.script.common.get(name), again=again)

    def _choose(self, lines: list[Line], *, again: bool) -> str | None:
        """Lines with a condition come first, then those that use the user's words; pointers keep their order."""
        said, traits = self.state.said, self.sentence.traits
        count, disclosed = len(lines), "disclosed" in traits
        turn = -1
        ranked, failed = [], None
        for place, line in enumerate(lines):
            text, key, condition = line
            if condition and (condition is failed or not condition.holds(traits)):
                failed = condition  # the cells of a row share one
                continue
            if text[0] == "<":
                ranked.append((0 if condition else 4, 0, place, line))
            elif disclosed and "AI" in text and "AI" in _AS_AN_AI.sub("", text):
                if again:
                    ranked.append((6, key in said, place, line))
            elif key not in said:
                turn = self.roll(count) if turn < 0 else turn
                ranked.append((0 if condition else 1 if "{" in text else 3, 0, (place + turn) % count, line))
            elif again:
                ranked.append((2 if "{" in text else 5, said.index(key), place, line))
        ranked.sort()
        for choice in ranked:
            if words := self._word(choice[-1]):
                return words
        return None

    def _word(self, line: Line) -> str | None:
        if line.text[0] == "<" and " " not in line.text:
            return self._refer(line.text[1:-1])
        values = {}
        for slot in slots_of(line.text) if "{" in line.text else ():
            values[slot] = self._value(slot)
            if not values[slot]:
                return None
        words: list[str] = []
        outer = self._before
        for wording in in_register(line.text, self.register, self.script.language):
            sentence = self._disclose(wording) if "AI" in wording else wording
            self._before = outer + words
            text = self._refer(sentence[1:-1]) if sentence[0] == "<" else fill(sentence, values.get)
            self._before = outer
            if text is None:
                return None
            if text:
                words.append(text[0].upper() + text[1:] if self.script.language == "en" else text)
        # A line that only points to other lines, or says the user's words back, is new every time.
        if line.text[0] != "<" and not line.text.startswith("{echo}"):
            keep(self.state.said, line.key, REMEMBERED_LINES)
        if "echo" in values or "agreed" in values:
            keep(self.state.echo_turns, self.state.turns, _MOST_ECHOES_IN_A_ROW)
        if line.text.endswith("?"):
            self.question = line.key
        return " ".join(words)

    def _disclose(self, sentence: str) -> str:
        """Being an AI is given as the reason once in a while; in between, the rest of the sentence is still true."""
        if "disclosed" in self.sentence.traits:
            return _AS_AN_AI.sub("", sentence)
        self.state.disclosure_turn = self.state.turns
        return sentence

    def _refer(self, name: str) -> str | None:
        """`<name>` is a line of the topic, of its kind or of the common ones; `<name?>` may be left out."""
        optional, name = name.endswith("?"), name.rstrip("?")
        again, word = name in _ANSWERS and not optional, self.sentence.topic_word
        for source in self._sources(name) if name in self.script.topic_fields else ():
            if not (lines := source.get(name)):
                continue
            named = any(word in text for text in (*self.parts, *self._before))
            if name in ("remark", "ask") and not named:
                # Or nobody could tell what it is about.
                lines = [line for line in lines if word in line.text or "{x}" in line.text]
            elif name == "react" and word and named:
                lines = [line for line in lines if "{x}" not in line.text]  # it has just been named
            if name in ("ask", "follow") and _NAMES_A_FAVOURITE.search(self.sentence.text):
                lines = [line for line in lines if not _NAMES_A_FAVOURITE.search(line.text)]  # it has just been told
                if not lines:
                    break
            if lines and (text := self._choose(lines, again=again)):
                return text
        common = self.script.common.get(name)
        return (common and self._choose(common, again=not optional)) or ("" if optional else None)

    def _recent_topic(self, turns: int) -> Topic | None:
        return self.script.topic_of(self.state.topic) if self.state.turns - self.state.topic_turn <= turns else None

    def _thread(self) -> list[Lines]:
        """The topic under discussion, while users speak of themselves: the one named, or else the last turn's."""
        traits = self.sentence.traits
        if not traits.isdisjoint(_NO_SMALL_TALK) or traits.isdisjoint(_OWN_INTEREST):
            return []
        if "topic" in traits:
            topic = self.sentence.topic if "pleasure" in traits and not traits.isdisjoint(("exact", "like")) else None
        else:
            topic = self._recent_topic(1) if "brief" in traits and "thing" not in traits else None
        return [topic.shared] if topic else []

    def _sources(self, name: str) -> list[Lines]:
        topic = self.sentence.topic
        if name in ("react", "probe"):
            lines = self.script.predicates.get(self.sentence.verb)
            return [lines] if lines and self.sentence.traits.isdisjoint(_NOT_SO) else []
        if name == "follow":
            return self._thread()
        if topic is None and name in _ANSWERS and not self.sentence.thing:
            topic = self._recent_topic(0 if name == "advice" else _TOPIC_TURNS)
        traits = self.sentence.traits
        denied = "negated" in traits and traits.isdisjoint(("ever", "try", "question"))
        if topic is None or (name not in _ANSWERS and (denied or "topic" not in traits)):
            return []
        if name == "like" and topic is self.sentence.topic and not topic.general and name not in topic.own:
            return []  # asked for a favourite beer, a favourite tea is no answer
        if name == "like":
            likes = self.persona.likes[self.script.language]
            own = [like for like in likes if (known := self.script.topic_of(like)) and known.kind == topic.kind]
            if own and name not in topic.own:
                self.values["favourite"] = own[0]
                return [{name: self.script.common["own_favourite"]}]
        if name == "recommend" and "like" in topic.own:
            return [{name: topic.own["like"]}]
        if name in ("remark", "ask") and not _is_the_point(traits):
            return []
        if name == "ask" and topic.general:
            if "exact" not in traits:
                return []
            if traits.isdisjoint(("question", "fragment")):
                return [{name: self.script.common["ask_which"]}]
            return [{name: topic.shared.get("open", [])}]
        if name == "ask" and traits.isdisjoint(_OWN_INTEREST):
            return [topic.own] if "subject" not in traits else []
        return [topic.own] if name == "remark" and topic.general else [topic.own, topic.shared]

    def _value(self, slot: str) -> str | None:
        sentence, memory, language = self.sentence, self.state.memory, self.script.language
        traits = sentence.traits
        if slot in self.values:
            return self.values[slot]
        turns = self.state.turns
        if slot in ("echo", "agreed") and self.state.echo_turns == [*range(turns - _MOST_ECHOES_IN_A_ROW, turns)]:
            return None
        if slot in sentence.slots:
            return sentence.slots[slot]
        if slot in _CLAUSE_SLOTS:
            return sentence.slots.setdefault(slot, sentence.reword(slot, self.register) if sentence.reword else None)
        match slot:
            case "x":
                return sentence.topic_word
            case "thing":
                return sentence.topic_word if "topic" in traits and "direct" not in traits else sentence.thing
            case "about":
                return sentence.slots.setdefault(slot, sentence.focus() if sentence.focus else None)
            case "subject":
                return sentence.subject or self._value("thing")
            case "who":
                return sentence.who
            case "name":
                titled = memory.name and language == "ko" and self.register != "casual"
                return f"{memory.name} {self.voice.title}" if titled else memory.name
            case "job" | "home" | "pet" | "age":
                return str(getattr(memory, slot) or "")
            case "likes" | "dislikes":
                return ", ".join(getattr(memory, slot)[-3:])
            case "liked":
                return memory.likes[self.roll(len(memory.likes))] if memory.likes else None
            case "event":
                return memory.events[-1].what if memory.events else None
            case "bot":
                return self.persona.name[language]
            case "crisis_lines":
                return self.persona.crisis_lines[language]
            case "bot_likes":
                return ", ".join(self.persona.likes[language][:3])
            case "character":
                return operator_text(self.persona.character[language], self.register)
        return self._clock(slot)

    def _clock(self, slot: str) -> str:
        time = self.observation.time
        hour, afternoon = time.hour % 12 or 12, time.hour >= 12
        if self.script.language == "en":
            return {"time": f"{hour}:{time:%M} {'pm' if afternoon else 'am'}", "date": f"{time:%A, %B} {time.day}"}[
                slot
            ]
        return {
            "time": f"{'오후' if afternoon else '오전'} {hour}시 {time.minute}분".removesuffix(" 0분"),
            "date": f"{time.month}월 {time.day}일 {'월화수목금토일'[time.weekday()]}요일",
        }[slot]

    def call_by_name(self) -> None:
        name = self._value("name")
        if name and "," not in self.parts[0][:8] and not any(self.state.memory.name in part for part in self.parts):
            if self.script.language == "ko":
                self.parts.insert(0, f"{with_particle(name, '아') if self.register == 'casual' else name},")
            elif self.parts[-1][-1] in ".!?":
                self.parts[-1] = f"{self.parts[-1][:-1]}, {name}{self.parts[-1][-1]}"
