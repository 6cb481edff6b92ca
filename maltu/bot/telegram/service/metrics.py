"""Prometheus metrics. Each service has its own registry, and no label tells users apart."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.updates = Counter("maltu_updates", "Updates, by what became of them.", ["outcome"], registry=registry)
        self.errors = Counter("maltu_errors", "Failed Telegram and database calls.", ["kind"], registry=registry)
        self.reloads = Counter("maltu_model_reloads", "Attempts to load a new bundle.", ["outcome"], registry=registry)
        self.backlog = Gauge("maltu_backlog", "Updates stored and not yet answered.", registry=registry)
        self.chats = Gauge("maltu_active_chats", "Chats being answered by this process.", registry=registry)
        self.turns = Histogram("maltu_turn_seconds", "From reading a message to its commit.", registry=registry)
