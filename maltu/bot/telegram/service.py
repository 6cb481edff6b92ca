"""`maltu serve`: starting the parts, and stopping them in order."""

import asyncio
import gc
import signal
from contextlib import AsyncExitStack, closing, suppress
from typing import Any

from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError

from maltu.bot.commands import menu
from maltu.bot.pipeline import Pipeline
from maltu.bot.store.inbox import Inbox
from maltu.bot.store.records import Store
from maltu.bot.telegram.api import Api
from maltu.bot.telegram.arrivals import Identity
from maltu.bot.telegram.dispatcher import Dispatcher
from maltu.bot.telegram.faults import log
from maltu.bot.telegram.metrics import Metrics
from maltu.bot.telegram.polling import WANTED_UPDATES, Poller
from maltu.bot.telegram.responder import Responder
from maltu.bot.telegram.sender import Sender, backoff, seconds_asked
from maltu.bot.telegram.settings import ServiceSettings
from maltu.bot.telegram.upkeep import file_version, follow_bundle, keep_tidy
from maltu.bot.telegram.web import health_route, listening, metrics_route, webhook_route
from maltu.bot.telegram.worker import Worker
from maltu.errors import MaltuError
from maltu.language.analysis import analyse

_STARTING_TRIES = 6


async def _insist(api: Api, method: str, parameters: dict[str, Any], failures: int = 0) -> Any:
    """A call without which the service cannot start."""
    try:
        return await api.call(method, parameters)
    except InvalidToken:
        raise
    except BadRequest as error:
        raise MaltuError(f"Telegram refused {method} ({error}); check MALTU_WEBHOOK_URL.") from None
    except TelegramError as error:
        if failures + 1 == _STARTING_TRIES:
            raise MaltuError(f"Cannot reach Telegram ({error}); check the network and MALTU_TELEGRAM_URL.") from None
        await asyncio.sleep(seconds_asked(error) if isinstance(error, RetryAfter) else backoff(failures))
    return await _insist(api, method, parameters, failures + 1)


async def _publish_menu(api: Api) -> None:
    for code, commands in ((None, menu("en")), ("ko", menu("ko"))):
        entries = [{"command": name, "description": description} for name, description in commands]
        with suppress(TelegramError):  # the commands work without it
            await api.call("setMyCommands", {"commands": entries, "language_code": code})


class Service:
    """The constructor refuses bad settings, a bad bundle and a wrong key before Telegram hears of us."""

    def __init__(self, settings: ServiceSettings) -> None:
        self._settings = settings
        self._token = settings.checked_token()
        self._secret = settings.checked_webhook_secret() if settings.webhook_url else None
        self._model_version = file_version(settings.model) if settings.model else ()
        self.pipeline = Pipeline(settings)
        self.store = Store(settings)
        self.metrics = Metrics()

    async def run(self, stop: asyncio.Event) -> None:
        """Serve until `stop` is set, then answer what has been received."""
        settings = self._settings
        try:
            async with AsyncExitStack() as parts:
                parts.callback(self.store.close)
                api = Api(self._token, settings.telegram_url, settings.request_seconds)
                parts.push_async_callback(api.request.shutdown)
                me = await _insist(api, "getMe", {})
                bot = Identity(me["id"], me.get("username", str(me["id"])), tuple(self.pipeline.persona.name.values()))
                inbox = parts.enter_context(closing(Inbox(self.store, bot.id)))
                sender = Sender(api, settings, self.metrics)
                parts.push_async_callback(sender.close)
                responder = Responder(self.pipeline, sender)
                worker = Worker(settings, bot.id, self.store, inbox, responder, sender, self.metrics)
                dispatcher = Dispatcher(bot, settings.allowed, self.store, inbox, worker, sender, self.metrics)
                parts.push_async_callback(dispatcher.abandon)

                analyse("안녕하세요")  # loads Kiwi now, and not in someone's first turn
                await self._receive(api, bot, dispatcher, stop)
                log.info("Stopping: answering what has been received.")
                with suppress(TimeoutError):
                    await asyncio.wait_for(dispatcher.until_at_most(0), settings.drain_seconds)
        except InvalidToken:
            raise MaltuError(
                "Telegram rejected the token; check TELEGRAM_BOT_TOKEN with @BotFather, and MALTU_TELEGRAM_URL if set."
            ) from None

    async def _receive(self, api: Api, bot: Identity, dispatcher: Dispatcher, stop: asyncio.Event) -> None:
        settings = self._settings
        poller = Poller(api, dispatcher, self.metrics, settings.request_seconds)
        health = health_route(lambda: dispatcher.healthy and poller.healthy)
        async with AsyncExitStack() as servers:
            if settings.metrics_port:
                routes = health, metrics_route(self.metrics)
                await servers.enter_async_context(listening(settings.host, settings.metrics_port, *routes))
            if self._secret:
                routes = health, webhook_route(dispatcher, self._secret)
                await servers.enter_async_context(listening(settings.host, settings.webhook_port, *routes))
                hook = {"url": settings.webhook_url, "secret_token": self._secret, "allowed_updates": WANTED_UPDATES}
                await _insist(api, "setWebhook", hook)
            else:
                await _insist(api, "deleteWebhook", {})
            log.info("Serving @%s by %s.", bot.username, "webhook" if self._secret else "long polling")

            loops = [stop.wait(), dispatcher.sweep(), keep_tidy(self.store)]
            loops += [] if self._secret else [poller.run()]
            if settings.model:
                loops.append(follow_bundle(settings.model, self._model_version, self.pipeline, self.metrics))
            tasks = [asyncio.create_task(loop) for loop in loops]
            publishing = asyncio.create_task(_publish_menu(api))
            try:
                await next(asyncio.as_completed(tasks))
            finally:
                for task in *tasks, publishing:
                    task.cancel()
                await asyncio.gather(*tasks, publishing, return_exceptions=True)


async def serve_until_signalled(settings: ServiceSettings) -> None:
    """SIGTERM or Ctrl-C drains. A second one ends the process, which loses nothing either."""
    service, stop, loop = Service(settings), asyncio.Event(), asyncio.get_running_loop()

    def request_stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(stop.set)

    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, request_stop)
    gc.freeze()  # what is loaded by now stays for good, so the collector need not walk it
    gc.set_threshold(20_000)  # turns leave few cycles, and the default would scan each many times
    await service.run(stop)
