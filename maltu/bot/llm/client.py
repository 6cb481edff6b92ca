"""Requests to a chat-completions endpoint, within a deadline."""

import asyncio
import logging
import threading
from typing import NamedTuple

import aiohttp
import msgspec

from maltu.bot.llm.dialect import FIRST_OPTIONS, Options, address_of, after_refusal, briefly, with_room_to_reason
from maltu.bot.llm.screening import without_reasoning
from maltu.bot.retry import Backoff
from maltu.settings import Settings

MOST_AT_ONCE = 16
LARGEST_RESPONSE = 1 << 20
FAILURES_BEFORE_REST, REST_SECONDS = 3, 30.0
WARM_UP = [{"role": "user", "content": "Say OK."}]

_LOADING_SECONDS = 600
_BAD_REQUEST = (400, 422)
_CURES = {
    400: "check MALTU_LLM_MODEL",
    401: "check MALTU_LLM_KEY",
    403: "check MALTU_LLM_KEY",
    404: "check MALTU_LLM_URL, and that the server has the model named in MALTU_LLM_MODEL",
    407: "check the proxy's password",
    429: "check the account's quota",
}

_log = logging.getLogger(__name__)


class Completion(NamedTuple):
    text: str
    cut_short: bool


class _Part(msgspec.Struct):
    type: str = "text"
    text: str | None = None


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Response(msgspec.Struct):
    choices: list[_Choice]


class _NoReplyError(Exception):
    """Its text is safe to log: it quotes neither the request nor the response."""


def _completion(body: bytes) -> Completion:
    try:
        choice = msgspec.json.decode(body, type=_Response).choices[0]
    except (ValueError, IndexError, RecursionError):
        raise _NoReplyError("its answer is no chat completion; check MALTU_LLM_URL") from None
    content = choice.message.content or ""
    if isinstance(content, list):
        content = "".join(part.text or "" for part in content if part.type in ("text", "output_text"))
    return Completion(without_reasoning(content).strip(), choice.finish_reason == "length")


def _report(cause: object) -> None:
    _log.warning("The language model is not being used: %s.", cause)


class Client:
    """Usable from any thread and event loop. It starts to warm the model at once."""

    def __init__(self, url: str, settings: Settings) -> None:
        self._address = address_of(url, settings.llm_key.get_secret_value().strip() if settings.llm_key else "")
        self.server = self._address.host
        self._model = settings.llm_model or "default"
        self._seconds = settings.llm_seconds
        self._options = FIRST_OPTIONS
        self._places = threading.Semaphore(MOST_AT_ONCE)
        self._warming = threading.Lock()
        # A user is waiting, so it is the next turn that tries again.
        self._backoff = Backoff(REST_SECONDS, REST_SECONDS, grace=FAILURES_BEFORE_REST - 1)
        self._warm()

    async def complete(self, messages: list[dict[str, str]]) -> Completion | None:
        """None when the server is slow, failing or busy. One that keeps failing is left alone for a while."""
        if self._backoff.pause:
            return None
        if not self._places.acquire(blocking=False):
            _report(f"{MOST_AT_ONCE} requests are already waiting for it")
            return None
        try:
            completion = await self._ask(messages, self._seconds)
        except TimeoutError:
            late = f"it gave no answer in {self._seconds:g} s"
            _report(f"{late}; if that lasts once it has loaded, raise MALTU_LLM_SECONDS or choose a smaller model")
            self._warm()
        except _NoReplyError as error:
            _report(error)
        else:
            self._backoff.succeed()
            return completion
        finally:
            self._places.release()
        self._backoff.fail()
        return None

    def _warm(self) -> None:
        """Ollama unloads an idle model, and gives up loading one when the caller hangs up. So this caller stays."""
        if self._warming.acquire(blocking=False):
            threading.Thread(target=self._wait_until_warm, name="maltu-warm-up", daemon=True).start()

    def _wait_until_warm(self) -> None:
        try:
            asyncio.run(self._ask(WARM_UP, _LOADING_SECONDS))
        except TimeoutError:
            _report(f"it did not load in {_LOADING_SECONDS // 60} minutes; check the server's log")
        except _NoReplyError as error:
            _report(error)
        except RuntimeError:
            if threading.main_thread().is_alive():  # otherwise the program is ending, and asyncio has no threads left
                raise
        finally:
            self._warming.release()

    async def _ask(self, messages: list[dict[str, str]], seconds: float) -> Completion:
        """Options that the server refuses are changed or left out, and those that work are kept."""
        options, is_warm_up = self._options, messages is WARM_UP
        async with asyncio.timeout(seconds):
            while True:
                status, body = await self._post(messages, briefly(options) if is_warm_up else options)
                if status == 200:
                    self._options, completion = options, _completion(body)
                    only_reasoned = completion.cut_short and not completion.text and not is_warm_up
                    if not (only_reasoned and (other := with_room_to_reason(options))):
                        return completion
                elif not (status in _BAD_REQUEST and (other := after_refusal(options, body.decode(errors="replace")))):
                    cure = _CURES.get(status, "check the server's log")
                    raise _NoReplyError(f"{self.server} answered with status {status}; {cure}")
                options = other

    async def _post(self, messages: list[dict[str, str]], options: Options) -> tuple[int, bytes]:
        _, endpoint, headers, proxy = self._address
        try:
            async with aiohttp.request(
                "POST",
                endpoint,
                json={"model": self._model, "messages": messages, "stream": False, **options},
                headers=headers,
                proxy=proxy,
                timeout=aiohttp.ClientTimeout(),
                allow_redirects=False,  # users agreed to this server and no other
            ) as response:
                body = bytearray()
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > LARGEST_RESPONSE:
                        raise _NoReplyError("its answer is over 1 MB; check MALTU_LLM_URL")
                return response.status, bytes(body)
        except (aiohttp.ClientError, ValueError) as error:
            cause = f"{self.server} cannot be reached{' through the proxy' if proxy else ''} ({type(error).__name__})"
            raise _NoReplyError(f"{cause}; start the server, or check MALTU_LLM_URL") from None
