"""Usage: python -m benchmarks.llm LLAMA_SERVER MODEL.gguf. The model file is made if it is missing."""

import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from benchmarks.llm.convert import convert
from maltu import Engine
from maltu.settings import Settings

MESSAGES = (
    "Hi, my name is Robin",
    "I baked some bread this morning",
    "What goes well with fresh bread?",
    "I might go for a walk later",
    "Do you know a good book for a rainy day?",
    "Thanks, that was helpful",
)
_START_SECONDS = 60


@contextmanager
def _serving(program, model, key):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = ["--host", "127.0.0.1", "--port", str(port), "--api-key", key, "--ctx-size", "2048", "--seed", "1"]
    command = [program, "--model", model, *options, "--threads", "1", "--parallel", "1", "--log-disable"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while server.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if httpx.get(f"{url}/health", trust_env=False).is_success:
                        yield url
                        return
                time.sleep(0.2)
            sys.exit(f"{program} did not start; run it by hand with --model {model} to see why.")
        finally:
            server.terminate()


def _written_by_model(messages, **settings):
    """How many of the replies the model wrote. Every message must get one from somewhere."""
    engine = Engine(Settings(**{"llm_seconds": 120, "llm_model": "smollm2", **settings}))
    for message in messages:
        reply = engine.respond(1, message).reply.text
        print(f"> {message}\n{reply}", file=sys.stderr)
        if not reply:
            sys.exit("A message got no reply.")
    with engine.conversation(1) as conversation:
        return len(conversation.model.replies)


def main(program, model):
    if not model.exists():
        convert(model)
    key = secrets.token_hex()
    with _serving(program, model, key) as url:
        written = _written_by_model(MESSAGES, llm_url=url, llm_key=key)
        results = {
            f"the model wrote {written} of {len(MESSAGES)} replies": written >= len(MESSAGES) / 2,
            "the address may end in /v1": _written_by_model(MESSAGES[1:4], llm_url=f"{url}/v1", llm_key=key),
            "a wrong key falls back": not _written_by_model(MESSAGES[:1], llm_url=url, llm_key="wrong"),
            "a missed deadline falls back": not _written_by_model(
                MESSAGES[:1], llm_url=url, llm_key=key, llm_seconds=0.01
            ),
        }
    results["a stopped server falls back"] = not _written_by_model(MESSAGES[:1], llm_url=url, llm_key=key)
    for claim, holds in results.items():
        print("ok  " if holds else "FAIL", claim)
    sys.exit(not all(results.values()))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
