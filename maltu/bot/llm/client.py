"""One request to a chat-completions endpoint, within a deadline."""

import logging
import math
import re
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp
import msgspec

from maltu.bot.retry import Backoff
from maltu.errors import MaltuError
from maltu.settings import Settings

MOST_AT_ONCE = 16
LARGEST_RESPONSE = 1 << 20
FAILURES_BEFORE_REST, REST_SECONDS = 3, 30.0

_MOST_TOKENS = 300
_TEMPERATURE = 0.7
_VERSION = re.compile(r"/v\d")
_CURES = {
    401: "check MALTU_LLM_KEY",
    403: "check MALTU_LLM_KEY",
    400: "check MALTU_LLM_MODEL",
    404: "check MALTU_LLM_URL and MALTU_LLM_MODEL",
}

_log = logging.getLogger(__name__)


class _Message(msgspec.Struct):
    content: str | None = None


class Completion(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Response(msgspec.Struct):
    choices: list[Completion]


class _RefusedError(Exception):
    """Its text is safe to log: it quotes neither the request nor the response."""


def _endpoint(url: str) -> str:
    """The address may stop at the host, at /v1 or at the endpoint. A path with another version is kept."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if not _VERSION.search(path):
        path += "/v1"
    return parts._replace(path=f"{path}/chat/completions").geturl()


def _server(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and parts.username is None:
            return parts.hostname
    raise MaltuError(
        "MALTU_LLM_URL is not a plain web address; write it like http://localhost:11434, with any key in MALTU_LLM_KEY."
    )


class Client:
    """Usable from any thread and event loop."""

    def __init__(self, url: str, settings: Settings) -> None:
        self.server = _server(url)
        self._endpoint = _endpoint(url)
        self._model = settings.llm_model or "default"
        self._timeout = aiohttp.ClientTimeout(total=settings.llm_seconds, ceil_threshold=math.inf)
        key = settings.llm_key.get_secret_value().strip() if settings.llm_key else ""
        if not (key.isascii() and key.isprintable()):
            raise MaltuError("MALTU_LLM_KEY holds characters that no key has; copy the key again.")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._places = threading.Semaphore(MOST_AT_ONCE)
        # A user is waiting, so it is the next turn that tries again.
        self._backoff = Backoff(REST_SECONDS, REST_SECONDS, grace=FAILURES_BEFORE_REST - 1)

    async def complete(self, messages: list[dict[str, str]]) -> Completion | None:
        """None when the server is slow, failing or busy. One that keeps failing is left alone for a while."""
        if self._backoff.pause or not self._places.acquire(blocking=False):
            return None
        try:
            completion = await self._request(messages)
        except (
            _RefusedError,
            aiohttp.ClientError,
            TimeoutError,
            msgspec.DecodeError,
            ValueError,
            RecursionError,
        ) as error:
            cause = str(error) if isinstance(error, _RefusedError) else type(error).__name__
            _log.warning("The language model gave no reply (%s), so the built-in one was used.", cause)
            self._backoff.fail()
            return None
        finally:
            self._places.release()
        self._backoff.succeed()
        return completion

    async def _request(self, messages: list[dict[str, str]]) -> Completion:
        request = {
            "model": self._model,
            "messages": messages,
            "stream": False,
            "temperature": _TEMPERATURE,
            "max_tokens": _MOST_TOKENS,
        }
        # Users agreed to this server, so a redirect to another is not followed.
        async with aiohttp.request(
            "POST", self._endpoint, json=request, headers=self._headers, timeout=self._timeout, allow_redirects=False
        ) as response:
            if response.status != 200:
                raise _RefusedError(f"status {response.status}; {_CURES.get(response.status, 'check the server')}")
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > LARGEST_RESPONSE:
                    raise _RefusedError("the response is over 1 MB")
        choices = msgspec.json.decode(body, type=_Response).choices
        if not choices:
            raise _RefusedError("the response has no choices")
        return choices[0]
