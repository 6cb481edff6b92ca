"""Usage: python -m benchmarks.llm LLAMA_SERVER OLLAMA MODEL.gguf. The model file is made if it is missing."""

import secrets
import sys
import time
from pathlib import Path
from unittest.mock import patch

import httpx

from benchmarks.llm.convert import convert
from benchmarks.llm.servers import NAME, THINKER, llama_cpp, ollama
from maltu import Engine
from maltu.bot.llm.writer import Writer
from maltu.settings import Settings

MESSAGES = (
    "Hi, my name is Robin",
    "I baked some bread this morning",
    "What goes well with fresh bread?",
    "I might go for a walk later",
    "Do you know a good book for a rainy day?",
    "Thanks, that was helpful",
)
_LOADING_SECONDS = 120
_TOO_SHORT = 0.05  # seconds, for any load


def _engine(url, **settings):
    return Engine(Settings(**{"llm_url": url, "llm_seconds": 120, "llm_model": NAME, **settings}))


def _written(engine, messages):
    """How many of the replies the model wrote. Every message must get one from somewhere."""
    texts, write = [], Writer.write

    async def watched(*arguments, **options):
        texts.append(await write(*arguments, **options))
        return texts[-1]

    with patch.object(Writer, "write", watched):
        for message in messages:
            reply = engine.respond(1, message).reply.text
            print(f"> {message}\n{reply}", file=sys.stderr)
            if not reply:
                sys.exit("A message got no reply.")
    return sum(map(bool, texts))


def _chats(engine):
    written = _written(engine, MESSAGES)
    return f"the model wrote {written} of {len(MESSAGES)} replies", written >= len(MESSAGES) / 2


def _check_llama_cpp(program, model):
    key = secrets.token_hex()
    with llama_cpp(program, model, key) as url:
        yield _chats(_engine(url, llm_key=key))
        yield "the address may end in /v1", _written(_engine(f"{url}/v1", llm_key=key), MESSAGES[1:4])
        yield "a wrong key falls back", not _written(_engine(url, llm_key="wrong"), MESSAGES[1:2])
        yield "a missed deadline falls back", not _written(_engine(url, llm_key=key, llm_seconds=0.01), MESSAGES[1:2])
    yield "a stopped server falls back", not _written(_engine(url, llm_key=key), MESSAGES[1:2])


def _comes_to_be(server, *, loaded):
    """Ollama lists a model while it is still loading, so this looks again after a load could have been given up."""
    deadline, looks = time.monotonic() + _LOADING_SECONDS, 0
    while looks < 3 and time.monotonic() < deadline:
        time.sleep(1)
        looks = looks + 1 if bool(server.get("/api/ps").json()["models"]) == loaded else 0
    return looks == 3


def _check_ollama(program, model):
    with ollama(program, model) as url, httpx.Client(base_url=url, trust_env=False, timeout=_LOADING_SECONDS) as server:
        hurried = _engine(url, llm_seconds=_TOO_SHORT)
        yield "a cold model loads at the start, whatever the deadline", _comes_to_be(server, loaded=True)
        server.post("/api/generate", json={"model": NAME, "keep_alive": 0})
        fell_back = _comes_to_be(server, loaded=False) and not _written(hurried, MESSAGES[1:2])
        yield "an unloaded model loads again after a missed deadline", fell_back and _comes_to_be(server, loaded=True)
        yield _chats(_engine(url))
        plain = {"model": THINKER, "max_tokens": 8, "messages": [{"role": "user", "content": MESSAGES[1]}]}
        only_thinks = not server.post("/v1/chat/completions", json=plain).json()["choices"][0]["message"]["content"]
        answers = _written(_engine(url, llm_model=THINKER), MESSAGES[1:4])
        yield "a model that thinks by default answers", only_thinks and answers
        yield "an unknown model falls back", not _written(_engine(url, llm_model="unknown"), MESSAGES[1:2])


def main(llama_server, ollama_program, model):
    if not model.exists():
        convert(model)
    checks = {"llama.cpp": _check_llama_cpp(llama_server, model), "Ollama": _check_ollama(ollama_program, model)}
    results = [(f"{server}: {claim}", holds) for server, claims in checks.items() for claim, holds in claims]
    for claim, holds in results:
        print("ok  " if holds else "FAIL", claim)
    sys.exit(not all(holds for _, holds in results))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
