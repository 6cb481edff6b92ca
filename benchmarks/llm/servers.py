"""Real servers on loopback, each with the converted model under the name NAME."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

NAME, THINKER = "smollm2", "smollm2-thinking"

_START_SECONDS, _STOP_SECONDS = 60, 10
_CHAT = "{{ range .Messages }}<|im_start|>{{ .Role }}\n%s{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n%s"
# With the second template Ollama takes the model for a reasoning one, which thinks until it is told not to.
_TEMPLATES = {
    NAME: _CHAT % ("", ""),
    THINKER: _CHAT % ("{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}", "{{ if .Think }}<think>{{ end }}"),
}


def _free_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


@contextmanager
def _running(command, health, environment=None):
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while server.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if httpx.get(health, trust_env=False).is_success:
                        break
                time.sleep(0.2)
            else:
                sys.exit(f"{command[0]} did not start; run it by hand to see why.")
            yield
        finally:
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(_STOP_SECONDS)
            server.kill()  # llama.cpp would wait for a warm-up that it no longer answers


@contextmanager
def llama_cpp(program, model, key):
    port = _free_port()
    url = f"http://127.0.0.1:{port}"
    options = ["--host", "127.0.0.1", "--port", str(port), "--api-key", key, "--ctx-size", "2048", "--seed", "1"]
    with _running([program, "--model", model, *options, "--threads", "1", "--parallel", "1"], f"{url}/health"):
        yield url


@contextmanager
def ollama(program, model):
    url = f"http://127.0.0.1:{_free_port()}"
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
        with _running([program, "serve"], url, environment):
            for name, template in _TEMPLATES.items():
                recipe = Path(home, "Modelfile")
                recipe.write_text(f'FROM {model.resolve()}\nTEMPLATE """{template}"""\nPARAMETER num_thread 1\n')
                subprocess.run(
                    [program, "create", name, "-f", recipe], env=environment, capture_output=True, check=True
                )
            yield url
