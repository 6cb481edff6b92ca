"""`maltu serve`: starting the parts, and stopping them in order."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from urllib.parse import urlsplit

from telegram import Bot
from telegram.error import BadRequest, InvalidToken, TelegramError
from telegram.ext import Updater

from maltu.bot.commands import menu
from maltu.bot.engine import Engine
from maltu.bot.retry import retry
from maltu.bot.store.inbox import Inbox
from maltu.bot.telegram.arrivals import Identity
from maltu.bot.telegram.faults import log
from maltu.bot.telegram.service import web
from maltu.bot.telegram.service.dispatcher import Dispatcher
from maltu.bot.telegram.service.intake import UpdateQueue, UpdaterBot
from maltu.bot.telegram.service.metrics import Metrics
from maltu.bot.telegram.service.sender import Sender, is_passing
from maltu.bot.telegram.service.settings import ServiceSettings
from maltu.bot.telegram.service.transport import bot_options
from maltu.bot.telegram.service.upkeep import file_version, follow_bundle, keep_tidy
from maltu.bot.telegram.service.worker import Worker
from maltu.errors import MaltuError
from maltu.language.analysis import analyse

_STARTING_TRIES = 6
_POLL_SECONDS = 25
# Telegram remembers this list for whatever next uses the token. The empty one is its default.
_WANTED_UPDATES: list[str] = []


async def _insist(call: Callable[[], Awaitable[object]]) -> None:
    """A call without which the service cannot start."""
    try:
        await retry(call, is_passing, _STARTING_TRIES)
    except InvalidToken:
        raise
    except BadRequest as error:
        raise MaltuError(f"Telegram refused to start the bot ({error}); check MALTU_WEBHOOK_URL.") from None
    except TelegramError as error:
        raise MaltuError(f"Cannot reach Telegram ({error}); check the network and MALTU_TELEGRAM_URL.") from None


async def _announce_takeover(bot: Bot, own_webhook: str | None) -> None:
    """A token has one receiver. Only the host is logged, since a webhook's path often holds a secret."""
    try:
        url = (await bot.get_webhook_info()).url
    except Exception as error:  # not every Bot API server has this method, and the bot works without it
        log.info("Could not ask whether this bot has another webhook (%s); if so, it is removed.", type(error).__name__)
        return
    if url and url != own_webhook:
        host = urlsplit(url).hostname
        log.warning("Removing this bot's webhook at %s, which gets no more updates until it is set again.", host)


async def _publish_menu(bot: Bot) -> None:
    for code, commands in ((None, menu("en")), ("ko", menu("ko"))):
        with suppress(TelegramError):  # the commands work without it
            await bot.set_my_commands(commands, language_code=code)


class Service:
    """The constructor refuses bad settings, a bad bundle and a wrong key before Telegram hears of us."""

    def __init__(self, settings: ServiceSettings) -> None:
        self._settings = settings
        self._bot_options = partial(
            bot_options, settings.checked_token(), settings.telegram_url, settings.request_seconds
        )
        self._secret = settings.checked_webhook_secret() if settings.webhook_url else None
        self._model_version = file_version(settings.model) if settings.model else ()
        self.engine = Engine(settings, persistent=True, presume_consent=False)
        self.engine.store.database.check()
        self.metrics = Metrics()

    async def run(self, stop: asyncio.Event) -> None:
        """Serve until `stop` is set, then answer what has been received."""
        settings, engine, metrics = self._settings, self.engine, self.metrics
        try:
            async with AsyncExitStack() as parts:
                parts.enter_context(engine)
                bot = Bot(**self._bot_options())
                parts.push_async_callback(bot.shutdown)
                await _insist(bot.initialize)
                me = Identity(bot.id, bot.username or str(bot.id), tuple(engine.pipeline.persona.name.values()))
                engine.store.owner(me.id)  # expires its idle records before any is read
                inbox = parts.enter_context(closing(Inbox(engine.store, me.id)))
                sender = Sender(bot, settings, metrics)
                parts.push_async_callback(sender.close)
                worker = Worker(settings, me.id, engine, inbox, sender, metrics)
                dispatcher = Dispatcher(me, settings.allowed, engine.store, inbox, worker, sender, metrics)
                parts.push_async_callback(dispatcher.abandon)

                analyse("안녕하세요")  # loads Kiwi now, and not in someone's first turn
                async with AsyncExitStack() as receivers:
                    await self._start_receiving(dispatcher, receivers)
                    await self._keep_running(bot, dispatcher, stop)
                    log.info("Stopping: answering what has been received.")
                with suppress(TimeoutError):
                    await asyncio.wait_for(dispatcher.until_at_most(0), settings.drain_seconds)
        except InvalidToken:
            raise MaltuError(
                "Telegram rejected the token; check TELEGRAM_BOT_TOKEN with @BotFather, and MALTU_TELEGRAM_URL if set."
            ) from None

    async def _start_receiving(self, dispatcher: Dispatcher, parts: AsyncExitStack) -> None:
        settings, host = self._settings, self._settings.host
        queue = UpdateQueue(dispatcher, self.metrics, is_webhook=bool(self._secret))
        if settings.metrics_port:
            parts.callback(web.serve_metrics(host, settings.metrics_port, queue.is_healthy, self.metrics).stop)
        updater = Updater(UpdaterBot(queue, **self._bot_options()), queue)
        parts.push_async_callback(updater.bot.shutdown)
        await _insist(updater.initialize)
        await _announce_takeover(updater.bot, settings.webhook_url)
        if self._secret:
            start = partial(updater.start_webhook, webhook_url=settings.webhook_url, secret_token=self._secret)
            with web.opening(host, settings.webhook_port, queue.is_healthy):
                # On any path, since a proxy in front may have rewritten it.
                await _insist(partial(start, host, settings.webhook_port, ".*", allowed_updates=_WANTED_UPDATES))
        else:
            await _insist(partial(updater.start_polling, timeout=_POLL_SECONDS, allowed_updates=_WANTED_UPDATES))
        parts.push_async_callback(updater.stop)
        log.info("Serving @%s by %s.", updater.bot.username, "webhook" if self._secret else "long polling")

    async def _keep_running(self, bot: Bot, dispatcher: Dispatcher, stop: asyncio.Event) -> None:
        loops = [stop.wait(), dispatcher.sweep(), keep_tidy(self.engine.store)]
        if model := self._settings.model:
            loops.append(follow_bundle(model, self._model_version, self.engine, self.metrics))
        tasks = [asyncio.create_task(loop) for loop in loops]
        publishing = asyncio.create_task(_publish_menu(bot))
        try:
            await next(asyncio.as_completed(tasks))
        finally:
            for task in *tasks, publishing:
                task.cancel()
            await asyncio.gather(*tasks, publishing, return_exceptions=True)


async def serve_until_signalled(settings: ServiceSettings) -> None:
    """SIGTERM or Ctrl-C drains. A second one ends the process, which loses nothing either."""
    for library in "telegram", "tornado":  # they would log tokens, and malformed updates and requests word for word
        logging.getLogger(library).setLevel(logging.CRITICAL + 1)
    service, stop, loop = Service(settings), asyncio.Event(), asyncio.get_running_loop()

    def request_stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(stop.set)

    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, request_stop)
    await service.run(stop)
