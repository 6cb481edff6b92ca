"""Where chat-completions servers differ: the address, the key's header, and which options they take."""

import ipaddress
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies, proxy_bypass

from maltu.errors import MaltuError

Options = dict[str, str | float]

_TOKENS, _TOKENS_WITH_REASONING = 300, 4000
# Ollama reasons unless the request says otherwise, and that uses up every token.
FIRST_OPTIONS: Options = {"max_tokens": _TOKENS, "temperature": 0.7, "reasoning_effort": "none"}
_NEXT_EFFORT: dict[str | float, str] = {"none": "minimal", "minimal": "low"}
_VERSION = re.compile(r"/v\d")
_COMPLETIONS = "/chat/completions"
_AZURE_VERSION = "api-version=2024-10-21"


class Address(NamedTuple):
    host: str
    endpoint: str
    headers: dict[str, str]
    proxy: str | None


def _parts(url: str) -> tuple[SplitResult, str]:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and parts.username is None:
            return parts, parts.hostname
    raise MaltuError(
        "MALTU_LLM_URL is not a plain web address; write it like http://localhost:11434, with any key in MALTU_LLM_KEY."
    )


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


def address_of(url: str, key: str) -> Address:
    """The URL may stop at the host, at a version, at an Azure deployment or at the endpoint."""
    parts, host = _parts(url)
    if not (key.isascii() and key.isprintable()):
        raise MaltuError("MALTU_LLM_KEY holds characters that no key has; copy the key again.")
    path, query, headers = parts.path.rstrip("/"), parts.query, {"Authorization": f"Bearer {key}"}
    if "/openai/deployments/" in path:
        query, headers = query or _AZURE_VERSION, {"api-key": key}
    elif not path and host.endswith(".azure.com"):
        path = "/openai/v1"
    elif not (_VERSION.search(path) or path.endswith(_COMPLETIONS)):
        path += "/v1"
    endpoint = parts._replace(path=path.removesuffix(_COMPLETIONS) + _COMPLETIONS, query=query).geturl()
    # A proxy cannot reach this machine's loopback, and would be shown the chat for nothing.
    proxy = None if _is_this_machine(host) or proxy_bypass(host) else getproxies().get(parts.scheme)
    return Address(host, endpoint, headers if key else {}, proxy)


def after_refusal(options: Options, complaint: str) -> Options | None:
    """The options to try next. Not every server names the one that it refuses, and the newest is the likeliest."""
    refused = next((name for name in options if name in complaint), "reasoning_effort")
    if refused not in options or refused == "max_completion_tokens":
        return None
    rest = {name: value for name, value in options.items() if name != refused}
    if refused == "max_tokens":
        return (
            rest | {"max_completion_tokens": _TOKENS_WITH_REASONING} if "max_completion_tokens" in complaint else None
        )
    if refused in complaint and options[refused] in _NEXT_EFFORT:
        return rest | {refused: _NEXT_EFFORT[options[refused]]}
    return rest


def with_room_to_reason(options: Options) -> Options | None:
    """For a model whose reasoning cannot be turned off."""
    return options | {"max_tokens": _TOKENS_WITH_REASONING} if options.get("max_tokens") == _TOKENS else None


def briefly(options: Options) -> Options:
    """For a warm-up, which must not keep a server with one slot from the first user."""
    return options | {"max_tokens": 1} if "max_tokens" in options else options
