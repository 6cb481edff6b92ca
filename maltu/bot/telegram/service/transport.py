"""python-telegram-bot over aiohttp, which takes a fraction of the CPU of its default transport."""

import json
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from telegram import Update
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

from maltu.bot.telegram.faults import log
from maltu.errors import MaltuError

_JSON = {"Content-Type": "application/json"}


class _AiohttpRequest(BaseRequest):
    def __init__(self, server: str, seconds: float) -> None:
        address = urlsplit(server)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise MaltuError("MALTU_TELEGRAM_URL is not a web address; write it like https://api.telegram.org.")
        # Looked up once: aiohttp's own `trust_env` does it in a thread for every request.
        self._proxy = None if proxy_bypass(address.hostname) else getproxies().get(address.scheme)
        self._seconds = seconds

    @property
    def read_timeout(self) -> float:
        return self._seconds

    async def initialize(self) -> None:
        # No cap on connections: the sender's pace bounds them, and a stalled call must not hold up other chats.
        connector = aiohttp.TCPConnector(limit=0)
        self._session = aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        *_: Any,
        **__: Any,
    ) -> tuple[int, bytes]:
        request_data = request_data or RequestData()
        body: aiohttp.FormData | bytes
        if request_data.contains_files:
            body, headers = aiohttp.FormData(request_data.json_parameters), None
            for field, (name, content, kind) in request_data.multipart_data.items():
                body.add_field(field, content, filename=name, content_type=kind)
        else:
            body, headers = json.dumps(request_data.parameters).encode(), _JSON
        timeout = aiohttp.ClientTimeout(read_timeout if isinstance(read_timeout, int | float) else self._seconds)
        try:
            async with self._session.request(
                method, url, data=body, headers=headers, timeout=timeout, proxy=self._proxy, allow_redirects=False
            ) as response:
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            raise NetworkError(type(error).__name__) from None  # its message can hold the URL, and so the token

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        """Unlike the inherited one, this does not log a body that it cannot parse."""
        try:
            answer = json.loads(payload)
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or "ok" not in answer:
            raise NetworkError("The answer is not the Bot API's")
        return answer


def _read(update: dict[str, Any]) -> Update:
    try:
        return Update.de_json(update)
    except Exception as error:
        log.warning("Update %s is malformed (%s) and is passed over.", update["update_id"], type(error).__name__)
        return Update(update["update_id"])


class PollRequest(_AiohttpRequest):
    """Reads a poll's updates one by one. The library would fail the batch for one, at every poll from then on."""

    updates: tuple[Update, ...] = ()

    def parse_json_payload(self, payload: bytes) -> dict[str, Any]:  # type: ignore[override]
        answer = super().parse_json_payload(payload)
        self.updates = tuple(map(_read, answer.get("result", ())))
        return answer | {"result": []}


def bot_options(token: str, server: str, seconds: float) -> dict[str, Any]:
    requests = {"request": _AiohttpRequest(server, seconds), "get_updates_request": PollRequest(server, seconds)}
    return {"token": token, "base_url": f"{server.rstrip('/')}/bot", **requests}
