"""Writes the reply to a message that has been read."""

from pathlib import Path

from maltu.bot.messages import Observation, Reply
from maltu.bot.persona import Persona
from maltu.bot.replies import english, korean_choice
from maltu.bot.replies.answers import Answers
from maltu.bot.replies.circumstances import circumstances
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.finishing import develop, finish
from maltu.bot.replies.remembering import remember
from maltu.bot.replies.responding import respond
from maltu.bot.replies.script import Script, checksum, load_script
from maltu.bot.replies.sentence import Sentence
from maltu.bot.replies.state import TalkState
from maltu.bot.replies.understanding import read_sentences
from maltu.bot.replies.wording import operator_text


class Composer:
    """Holds no state of any user: that is in the `TalkState` that each method updates."""

    def __init__(self, persona: Persona, answers: Path | None = None) -> None:
        self.persona = persona
        self.answers = Answers(answers) if answers else None

    def compose(self, state: TalkState, observation: Observation, *, romantic: bool = False) -> Reply:
        script = load_script(observation.language)
        sentences = self._listen(state, observation, script, romantic=romantic)
        draft = Draft(script, self.persona, state, observation, sentences[-1])
        _choose(draft, sentences[-1])
        if self.answers:
            _look_up(self.answers, draft, sentences)
        situation = respond(draft, sentences)
        state.situation = situation.name if situation else ""
        develop(draft, situation)
        state.heard = checksum(observation.analysis.text)
        return Reply(finish(draft, situation))

    def remember(self, state: TalkState, observation: Observation) -> None:
        """Update the memory from a message that something else will answer. `compose` does this itself."""
        self._listen(state, observation, load_script(observation.language), romantic=False)
        state.situation, state.question = "", 0

    def bring_up(self, state: TalkState, observation: Observation, *, favourite: bool = True) -> str:
        """Words that turn to something the user likes or, if nothing is known or `favourite` is off, to a new topic."""
        script = load_script(observation.language)
        sentence = Sentence(0, 0, "", circumstances(state, observation, script, romantic=False))
        draft = Draft(script, self.persona, state, observation, sentence)
        if not (favourite and _turn_to_favourite(draft)):
            draft.say_common("new_topic", again=True)
        state.situation, state.question = "", draft.question
        return draft.text

    def _listen(self, state: TalkState, observation: Observation, script: Script, *, romantic: bool) -> list[Sentence]:
        sentences = read_sentences(observation.analysis, script)
        shared = circumstances(state, observation, script, romantic=romantic) | {f"bot:{self.persona.gender}"}
        name = self.persona.name[script.language]
        call = observation.analysis.text.rstrip("!?.~ ").removesuffix("야").removesuffix("아")
        if call.casefold() == name.casefold():
            shared.add("called")
        state.turns += 1
        for sentence in sentences:
            sentence.traits |= shared
            if sentence.subject == name and "subject" in sentence.traits:
                sentence.traits.add("you")
            if sentence.topic and script.topic_of(sentence.topic_word):
                state.topic, state.topic_turn = sentence.topic_word, state.turns
            elif sentence.thing and "like" in sentence.traits:
                state.topic = ""
        remember(state.memory, observation.analysis, sentences, script, observation.time.date())
        return sentences


def _choose(draft: Draft, sentence: Sentence) -> None:
    """Of two things on offer, take one of the persona's likes or else always the same one, but never pick a person."""
    analysis = draft.observation.analysis
    options = korean_choice.options if analysis.language == "ko" else english.options
    offered = None if sentence.traits.isdisjoint(("question", "fragment")) else options(analysis)
    if not offered:
        return
    script, likes = draft.script, draft.persona.likes[draft.script.language]
    sentence.traits.add("either")
    nouns = [option.split()[-1] for option in offered]
    if not any(script.topic_of(noun.removesuffix("s")) or noun in script.words["choices"] for noun in nouns):
        return
    if any(noun in script.words[kind] for noun in nouns for kind in ("people", "groups", "unsaid")):
        return
    choice = draft.values["choice"] = max(offered, key=lambda option: (option in likes, checksum(option)))
    sentence.topic, sentence.topic_word = script.topic_of(choice), choice
    sentence.traits.update(("chosen", "topic", "question"))


def _look_up(answers: Answers, draft: Draft, sentences: list[Sentence]) -> None:
    """If the operator has an answer, let the situation `listed-answer` give it."""
    asking = any(not sentence.traits.isdisjoint(("question", "favour", "want", "know")) for sentence in sentences)
    if answer := answers.find(draft.observation.analysis, asking=asking):
        draft.values["answer"] = operator_text(answer, draft.register)
        for sentence in sentences:
            sentence.traits.add("listed")


def _turn_to_favourite(draft: Draft) -> bool:
    likes = draft.state.memory.likes
    others = [like for like in likes if like != draft.state.topic] or likes
    if not others:
        return False
    liked = draft.values["liked"] = others[draft.roll(len(others))]
    draft.sentence = Sentence(0, 0, "", set(draft.sentence.traits), thing=liked)
    if topic := draft.script.topic_of(liked):
        draft.sentence.set_topic(topic, liked)
    return draft.say_common("favourite_topic", again=True)
