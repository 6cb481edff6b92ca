"""The health endpoint and the metrics, on a port of their own and beside the Updater's webhook."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from tornado.httpserver import HTTPServer
from tornado.web import Application, RequestHandler

from maltu.bot.telegram.service.metrics import Metrics
from maltu.errors import MaltuError

_LARGEST_REQUEST = 2**20


class _Health(RequestHandler):
    def initialize(self, healthy: Callable[[], bool]) -> None:
        self._healthy = healthy

    def get(self) -> None:
        status, text = (200, "ok\n") if self._healthy() else (503, "failing\n")
        self.set_status(status)
        self.write(text)


class _Metrics(RequestHandler):
    def initialize(self, metrics: Metrics) -> None:
        self._registry = metrics.registry

    def get(self) -> None:
        self.set_header("Content-Type", CONTENT_TYPE_LATEST)
        self.write(generate_latest(self._registry))


@contextmanager
def opening(host: str, port: int, healthy: Callable[[], bool]) -> Iterator[None]:
    """The server that is started in this block also answers /healthz, and refuses large requests.

    The Updater has no option for either, so they are set through Tornado, on which it builds its server.
    """

    class Server(HTTPServer):
        def initialize(self, application: Any, *args: Any, **options: Any) -> None:  # type: ignore[override]
            application.add_handlers(".*", [("/healthz", _Health, {"healthy": healthy})])
            super().initialize(application, *args, **options)

    HTTPServer.configure(Server, max_body_size=_LARGEST_REQUEST)
    try:
        yield
    except OSError:
        raise MaltuError(f"Cannot listen on {host}:{port}; choose a free port, and check MALTU_HOST.") from None
    finally:
        HTTPServer.configure(None)


def serve_metrics(host: str, port: int, healthy: Callable[[], bool], metrics: Metrics) -> HTTPServer:
    with opening(host, port, healthy):
        return Application([("/metrics", _Metrics, {"metrics": metrics})]).listen(port, host)
