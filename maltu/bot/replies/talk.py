"""The built-in reply: the first move that answers the message."""

from collections.abc import Callable

from maltu.bot.conversation import Conversation
from maltu.bot.messages import Observation
from maltu.bot.persona import Persona
from maltu.bot.replies.cards import checksum
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves import answering, leading, recalling, recommending, repairing, situations, speaking, topics
from maltu.bot.replies.remembering import remember
from maltu.bot.replies.skills import arithmetic, calendar, chance, games, rewording
from maltu.bot.replies.state import TalkState, Thread, keep
from maltu.bot.replies.understanding import THREAD_TURNS

REMEMBERED_REPLIES = 40

_MOVES: tuple[Callable[[Draft], bool], ...] = (
    repairing.meet_wordless,
    games.play_on,
    rewording.reword,
    recommending.follow_up_offer,
    repairing.repair,
    repairing.close,
    recalling.recall,
    arithmetic.calculate,
    calendar.tell_time,
    chance.draw,
    games.start_game,
    answering.take_answer,
    recalling.acknowledge,
    chance.choose,
    recommending.recommend,
    situations.meet_story_first,
    situations.advise,
    speaking.speak_for_herself,
    speaking.answer_question,
    speaking.exchange_courtesies,
    situations.react_to_situation,
    topics.talk_topic,
    topics.carry_on,
)


def listen(persona: Persona, conversation: Conversation, observation: Observation, *, romantic: bool) -> Draft:
    """Take the message into the thread and the memory, and give an empty draft of its reply."""
    state = conversation.talk
    state.turns += 1
    if observation.new_session:
        state.thread = Thread(offer=state.thread.offer)
    elif state.turns - state.thread.turn > THREAD_TURNS:
        repairing.leave_subject(state.thread)
    draft = Draft(persona, conversation, observation, romantic=romantic)
    state.thread.act = draft.frame.card.name
    remember(draft)
    return draft


def talk(draft: Draft) -> str:
    frame, thread = draft.frame, draft.thread
    next(move for move in _MOVES if move(draft))
    if not (frame.situation or frame.goes_on or frame.is_short or thread.turn == draft.state.turns):
        thread.situation = thread.topic = ""
    if frame.who and not thread.closed:
        thread.who, thread.turn = frame.who.name, draft.state.turns
    if (
        draft.observation.new_session
        and draft.tone != "bad"
        and draft.may_ask
        and not (draft.question or thread.closed)
    ):
        leading.follow_up_event(draft)
    if checksum(draft.text) in draft.state.replies:
        draft.say("quiet" if thread.closed else "again", again=True)
    emoticons = draft.voice.emoticons.get((draft.script.language, draft.tone))
    if emoticons and draft.register != "formal" and draft.random.randrange(100) < draft.voice.emoticon_rate:
        draft.parts[0] = f"{draft.parts[0].removesuffix('.')} {draft.random.choice(emoticons)}"
    return draft.text


def note_reply(state: TalkState, text: str, draft: Draft | None) -> None:
    """Put a reply into the history. Without a draft it was written elsewhere, and leaves nothing open."""
    keep(state.replies, checksum(text), REMEMBERED_REPLIES)
    state.questions_in_a_row = state.questions_in_a_row + 1 if text.endswith("?") else 0
    state.thread.asker, state.thread.question = (draft and draft.question) or ("", 0)
    state.thread.spoken = draft.spoken if draft else ""
