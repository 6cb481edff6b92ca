"""Consent, and the user's rights over what is kept."""

from dataclasses import fields

import msgspec

from maltu.bot.commands.request import Request
from maltu.bot.conversation import Conversation
from maltu.bot.messages import Attachment, Reply

EXPORT_FORMAT = 1


def _about_here(request: Request, key: str) -> str:
    """A group's commands reach only that group's record, and say so."""
    return request.book.say(f"{key}.group" if request.scope.in_group else key)


def _notice(request: Request) -> list[str]:
    book, server = request.book, request.pipeline.responders.server
    destination = book.say("notice.server", server=server) if server else book.say("notice.local")
    kept = book.say("notice", days=str(request.pipeline.settings.retention_days))
    return [book.say("notice.ai", bot=request.pipeline.persona.name[book.language]), kept, destination]


def start(request: Request) -> Reply:
    book, conversation = request.book, request.conversation
    agreed = conversation.consented and conversation.model.covers(request.pipeline.responders.server)
    paragraphs = [*_notice(request), book.say("start.agreed" if agreed else "start.ask")]
    buttons = () if agreed else (book.button("consent", "yes"), book.button("consent", "no"))
    return Reply("\n\n".join(paragraphs), buttons)


def consent(request: Request) -> Reply:
    conversation, answer = request.conversation, request.meaning("answer")
    if answer == "yes":
        conversation.consented, conversation.model.agreed_server = True, request.pipeline.responders.server
        return Reply(request.book.say("consent.given"))
    if answer is None:
        return start(request)
    if not conversation.consented:
        if request.scope.kept_elsewhere():
            return _ask_to_forget(request, request.book.say("consent.refused_here"))
        return Reply(_about_here(request, "consent.refused"), erase=True)
    if not request.pipeline.responders.server:
        return _ask_to_forget(request)
    # The button may be an old one, or a no to a new server alone, so it does not erase by itself.
    conversation.model.agreed_server, conversation.model.announced_server = "", request.pipeline.responders.server
    conversation.model.turns.clear()
    return _ask_to_forget(request, request.book.say("consent.no_server"))


def policy(request: Request) -> Reply:
    book = request.book
    status = book.say("privacy.agreed" if request.conversation.consented else "privacy.not_agreed")
    if request.scope.kept_elsewhere():
        status += f" {book.say('privacy.elsewhere')}"
    return Reply("\n\n".join([*_notice(request), _about_here(request, "privacy"), status]))


def export(request: Request) -> Reply:
    conversation = request.conversation
    document = {
        "format": EXPORT_FORMAT,
        "exported": request.pipeline.local_time(conversation).isoformat(timespec="seconds"),
        "note": request.book.term("export.note"),
        "relationship": {"acted_on": conversation.label, "guess": conversation.relationship.probabilities},
        "remembered": conversation.talk.memory,
        "record": conversation,
    }
    content = msgspec.json.format(msgspec.json.encode(document))
    return Reply(request.book.say("export"), attachment=Attachment("document", "maltu-export.json", content))


def _erasure_question(request: Request) -> str:
    book = request.book
    if not request.scope.kept_elsewhere():
        return _about_here(request, "forget.ask")
    if request.conversation.consented:
        return f"{book.say('forget.ask')} {book.say('forget.everywhere')}"
    return book.say("forget.ask_elsewhere")


def _ask_to_forget(request: Request, *preamble: str) -> Reply:
    book = request.book
    text = " ".join([*preamble, _erasure_question(request)])
    return Reply(text, (book.button("forget", "yes"), book.button("forget", "no")))


def forget(request: Request) -> Reply:
    book, conversation, answer = request.book, request.conversation, request.meaning("answer", "erasure")
    if not (conversation.consented or request.scope.kept_elsewhere()):
        return Reply(_about_here(request, "forget.nothing"), erase=True)
    if answer is None:
        return _ask_to_forget(request)
    if answer == "no":
        return Reply(book.say("forget.kept"))
    done = _about_here(request, "forget.done")  # while the language and register are still known
    # Emptied here too, so that no copy in the caller's memory outlives the record.
    blank = Conversation()
    for field in fields(blank):
        setattr(conversation, field.name, getattr(blank, field.name))
    return Reply(done, erase=True)
