"""The webhook, the health endpoint and the metrics."""

import hmac
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from maltu.bot.store.inbox import InboxError
from maltu.bot.telegram.dispatcher import Dispatcher
from maltu.bot.telegram.metrics import Metrics
from maltu.errors import MaltuError

_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
_LARGEST_UPDATE = 2**20


def webhook_route(dispatcher: Dispatcher, secret: str) -> web.RouteDef:
    """On any path, since a proxy in front may have rewritten it."""

    async def receive(request: web.Request) -> web.Response:
        given = request.headers.get(_SECRET_HEADER, "")
        if not (given.isascii() and hmac.compare_digest(given, secret)):
            raise web.HTTPForbidden
        try:
            update = json.loads(await request.read())
        except (ValueError, RecursionError):
            raise web.HTTPBadRequest from None
        if not (isinstance(update, dict) and type(number := update.get("update_id")) is int and 0 <= number < 2**63):
            raise web.HTTPBadRequest
        try:
            await dispatcher.receive([update])
        except InboxError:
            raise web.HTTPServiceUnavailable from None  # Telegram sends it again
        return web.Response()

    return web.post("/{path:.*}", receive)


def health_route(healthy: Callable[[], bool]) -> web.RouteDef:
    async def report(_: web.Request) -> web.Response:
        return web.Response(text="ok\n") if healthy() else web.Response(status=503, text="failing\n")

    return web.get("/healthz", report)


def metrics_route(metrics: Metrics) -> web.RouteDef:
    async def report(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    return web.get("/metrics", report)


@asynccontextmanager
async def listening(host: str, port: int, *routes: web.RouteDef) -> AsyncIterator[None]:
    application = web.Application(client_max_size=_LARGEST_UPDATE)
    application.add_routes(routes)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError:
            raise MaltuError(f"Cannot listen on {host}:{port}; choose a free port, and check MALTU_HOST.") from None
        yield
    finally:
        await runner.cleanup()
