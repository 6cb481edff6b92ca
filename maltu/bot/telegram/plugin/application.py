"""`Maltu`, as a host bot sees it."""

import asyncio
from collections.abc import Collection, Container, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, TypeVar

from telegram import Message, Update
from telegram.ext import Application, ApplicationBuilder, ExtBot

from maltu.bot.conversation import Conversation
from maltu.bot.engine import Engine
from maltu.bot.hosting import Policy
from maltu.bot.keeping import Place
from maltu.bot.messages import Incoming
from maltu.bot.telegram.plugin.attachment import Attachment, Kept, OnReferral, Options
from maltu.bot.telegram.plugin.filters import Filters
from maltu.bot.telegram.plugin.guest import Guest
from maltu.bot.telegram.plugin.sparing import sparing
from maltu.errors import MaltuError
from maltu.language.restyling import parse_register, restyle
from maltu.language.types import REGISTERS, Language, Register
from maltu.models.reading import Concern, Reading
from maltu.settings import Settings

# The builder's type parameters, which `attach` hands on as `build` does.
B = TypeVar("B", bound=ExtBot[Any])
C = TypeVar("C", bound=Any)
U = TypeVar("U")
H = TypeVar("H")
D = TypeVar("D")
J = TypeVar("J", bound=Any)


class Maltu:
    """Gives a bot's handlers a reading of each user, and puts what they send in that user's register.

    `consent="ask"` asks each user once, and `"host"` is for a bot that has already asked. With `observe_only` the
    bot's messages are left alone, and no referral is sent. Otherwise a sign of self-harm or of an emergency gets one,
    with or without consent. `on_referral` is awaited in place of sending it. docs/plugin.md has the other options.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        consent: Literal["ask", "host"] = "ask",
        consent_text: str | Mapping[Language, str] | None = None,
        registers: Collection[Register] = REGISTERS,
        casual_on_request: bool = False,
        leave_alone: Container[int] = (),
        profile: bool = True,
        observe_only: bool = False,
        on_referral: OnReferral | None = None,
    ) -> None:
        if consent not in ("ask", "host"):
            raise MaltuError(f'There is no consent mode {consent!r}; use "ask" or "host".')
        if not registers or not set(registers) <= set(REGISTERS):
            raise MaltuError(f"registers must list one or more of {', '.join(REGISTERS)}.")
        self._engine = Engine(
            settings,
            persistent=True,
            presume_consent=consent == "host",
            policy=Policy(tuple(each for each in REGISTERS if each in registers), casual_on_request, profile),
        )
        wording: Mapping[Language, str]
        wording = {"ko": consent_text, "en": consent_text} if isinstance(consent_text, str) else consent_text or {}
        self._guest = Guest(self._engine, wording)
        self._options = Options(self._engine.policy, observe_only, leave_alone, on_referral)
        self._attachments: list[Attachment] = []
        self.filters = Filters(self.reading, self.concern)
        # Kiwi holds the interpreter while it loads, so even in a thread it would stall a running event loop.
        self._engine.pipeline.observe(Conversation(), Incoming(restyle("준비를 마쳤습니다.", "casual")))

    def attach(self, builder: ApplicationBuilder[B, C, U, H, D, J]) -> Application[B, C, U, H, D, J]:
        """Build the application with Maltu in it. Call this in place of `builder.build()`."""
        if not isinstance(builder, ApplicationBuilder):
            raise MaltuError("attach takes the builder itself; pass Application.builder().token(...) without .build().")
        application = builder.build()
        if not isinstance(application.bot, ExtBot):
            raise MaltuError("Maltu cannot restyle a plain telegram.Bot; give the builder a token or an ExtBot.")
        self._attachments.append(Attachment(application, self._engine, self._guest, self._options))
        return application

    def reading(self, update: Update) -> Reading | None:
        """None until the user has agreed, and for an update that no user wrote."""
        return kept.reading if (kept := self._kept(update)) else None

    def concern(self, update: Update) -> Concern | None:
        """As `reading.concern`, but also for a user who has not agreed."""
        return kept.concern if (kept := self._kept(update)) else None

    def verbatim(self) -> AbstractContextManager[None]:
        """What is sent inside the block goes out as written."""
        return sparing(everything=True)

    def protect(self, *parts: str) -> AbstractContextManager[None]:
        """In what is sent inside the block, these strings stay as written."""
        return sparing(*parts)

    def original(self, message: Message) -> str | None:
        """The text or caption as the host wrote it, if this process restyled it lately; otherwise as it stands."""
        written = (each.limiter.original(message) for each in self._attachments if each.bot is message.get_bot())
        return next(written, None) or message.text or message.caption

    async def register(self, bot: ExtBot[Any], user: int, chat: int | None = None) -> Register | None:
        """The user's register, in the private chat by default. None for someone who has neither agreed nor chosen."""
        known = await asyncio.to_thread(self._engine.find, Place(bot.id, chat or user, user))
        return self._engine.policy.register_of(known) if known and (known.consented or known.register.wish) else None

    async def set_register(
        self, bot: ExtBot[Any], user: int, register: Register | None, chat: int | None = None
    ) -> None:
        """Fix the register as if the user had chosen it, or with None go back to guessing."""
        if register and parse_register(register) not in (allowed := self._engine.policy.registers):
            raise MaltuError(f"This bot does not speak {register}; use one of {', '.join(allowed)}.")
        await asyncio.to_thread(self._guest.choose, Place(bot.id, chat or user, user), register)

    async def forget(self, bot: ExtBot[Any], user: int) -> None:
        """Erase a user's records in all of the bot's chats, for a host with its own way to delete an account."""
        await asyncio.to_thread(self._engine.forget, Place(bot.id, user, user))
        for each in self._attachments:
            if each.bot.token == bot.token:
                each.drop_readings(user)

    def load_model(self, path: Path | str) -> None:
        """Switch to another bundle and keep every conversation. A bad one raises, and leaves the old in place."""
        self._engine.load_model(path)

    def close(self) -> None:
        """Close the database. Nothing is lost without it."""
        self._engine.close()

    def _kept(self, update: Update) -> Kept | None:
        return next(filter(None, (each.readings.get(id(update)) for each in self._attachments)), None)
