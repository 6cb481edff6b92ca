"""Jokes, riddles, would-you-rather and the word chain."""

from maltu.bot.replies.cards import mentioned
from maltu.bot.replies.draft import Draft
from maltu.bot.replies.moves.answering import open_question
from maltu.bot.replies.prepared import prepared
from maltu.bot.replies.state import Game
from maltu.language.korean.hangul import at_word_start

_DECKS = {"joke": ("jokes", "say"), "riddle": ("riddles", "ask"), "balance-game": ("balance", "ask")}
_MORE = ("another", "go-on", "yes", "more-advice", "accept")
_GUESSES = 2
_MISSES = 3
_LONGEST_CHAIN = 100
_KNOWN = 40  # of the words that begin alike, so that she can be beaten
_COMMONEST = 8  # she answers with one of this many


def _deal(draft: Draft, skill: str) -> bool:
    card, key = _DECKS[skill]
    draft.thread.game, draft.spoken = Game(skill), skill
    if skill == "balance-game":
        draft.say("playing", "balance")
    return draft.say(card, key, again=True)


def _guess_riddle(draft: Draft, game: Game) -> bool:
    frame, riddle = draft.frame, open_question(draft)
    if not riddle or not riddle.answers:
        return False
    right = mentioned(riddle.answers, frame.text) or mentioned(riddle.answers, frame.text.replace(" ", ""))
    if not right and not frame.is_short:
        return False
    game.misses += 1
    draft.spoken = "riddle"
    if not right and game.misses < _GUESSES and not frame.shows("give-up", "unsure", "describe", "go-on"):
        draft.question = draft.thread.asker, draft.thread.question
        return draft.say("playing", "wrong", again=True)
    if right:
        draft.say("playing", "right", again=True)
    draft.add(riddle.answers[0])
    return draft.say("playing", "more", again=True)


def _openings(word: str) -> set[str]:
    return {word[-1], at_word_start(word[-1])}


def _chain_word(draft: Draft, game: Game, key: str, after: str = "") -> bool:
    """Her move. She leaves the user a way on where she can."""
    words = prepared().chain_words[draft.script.language]
    easy = (card.name for card in draft.script.topics.values() if card.kind == "ingredient" and card.name.isalpha())
    following = (
        (word for start in sorted(_openings(after)) for word in words.get(start, ())[:_KNOWN]) if after else easy
    )
    unused = [word.lower() for word in following if word not in game.words and len(word) > 1]
    open_ended = [word for word in unused if len(words.get(at_word_start(word[-1]), ())) > _COMMONEST]
    if not unused or len(game.words) > _LONGEST_CHAIN:
        draft.thread.game = None
        return draft.say("chain", "lost", again=True)
    word = draft.random.choice((open_ended or unused)[: _COMMONEST if after else None])
    game.words.append(word)
    return draft.say("chain", key, again=True, x=word, start="/".join(sorted(_openings(word), key=word[-1].__ne__)))


def _play_chain(draft: Draft, game: Game) -> bool:
    frame, last = draft.frame, game.words[-1]
    played = draft.script.patterns.search("one word", frame.text)
    follows = played is not None and played["word"][0] in _openings(last)
    if not follows and frame.shows("give-up", "unsure", "stop-game"):
        draft.thread.game = None
        return draft.say("chain", "stopped" if frame.shows("stop-game") else "won", again=True, x=str(len(game.words)))
    if not played or (not follows and frame.card.kind in ("thread", "chat", "close") and frame.is_sure):
        return False
    word = played["word"]
    tags = [tag[:2] for _, tag, _, _ in frame.point.morphemes if tag[0] in "NVEJ"]
    is_word = draft.script.language == "en" or tags[-1:] == ["NN"]
    if not follows:
        fault = "wrong_start"
    elif word in game.words:
        fault = "used"
    else:
        fault = "" if len(word) > 1 and frame.is_harmless and (is_word or word in prepared().kinds) else "no_word"
    if not fault:
        game.words.append(word)
        return _chain_word(draft, game, "say", word)
    game.misses += 1
    if game.misses >= _MISSES:
        draft.thread.game = None
        return draft.say("chain", "won", again=True, x=str(len(game.words)))
    return draft.say("chain", fault, again=True, x=last, start=last[-1])


def play_on(draft: Draft) -> bool:
    frame, game = draft.frame, draft.thread.game
    if game is None:
        return False
    if game.kind == "word-chain":
        if _play_chain(draft, game):
            return True
        draft.thread.game = game if frame.is_short and frame.card.kind != "close" else None
        return False
    if frame.shows("stop-game") or (frame.shows("no") and not draft.thread.question):
        draft.thread.game = None
        return draft.say("playing", "stopped", again=True)
    if game.kind == "riddle" and not frame.shows("another", *_DECKS) and _guess_riddle(draft, game):
        return True
    answers_question = game.kind == "balance-game" and draft.thread.asker == "balance"
    if draft.script.patterns.search("one more", frame.text) and frame.card.kind != "close":
        return _deal(draft, game.kind)
    if frame.shows(*_MORE) and (frame.shows("another") or not answers_question):
        return _deal(draft, game.kind)
    if not (answers_question or frame.shows("laugh", "complaint", "teasing")):
        draft.thread.game = None
    return game.kind == "joke" and frame.shows("complaint", "teasing") and draft.say("playing", "flopped", again=True)


def start_game(draft: Draft) -> bool:
    frame = draft.frame
    if frame.card.name in _DECKS:
        return _deal(draft, frame.card.name)
    if frame.shows("word-chain"):
        game = draft.thread.game = Game("word-chain")
        own = draft.script.patterns.search("first word", frame.text) if frame.is_harmless else None
        game.words += [own["word"]] if own else []
        return _chain_word(draft, game, "say" if own else "start", own["word"] if own else "")
    return frame.shows("play", "stop-game") and draft.say(
        "playing", "say" if frame.shows("play") else "stopped", again=True
    )
