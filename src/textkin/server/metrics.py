"""Prometheus metrics. Their only labels are a route's fixed name and a status code."""

import os
from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector

_BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 5, 30)
_GAUGES = {
    "database_up": "Whether the database answers.",
    "mailboxes": "Mailboxes that are stored, finished ones included.",
    "users": "Users in the published document frequencies, reference users included.",
}


class Metrics:
    """One worker's counts, and a report that adds up those of all the workers."""

    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._requests = Counter(
            "textkin_requests", "Requests answered.", ["route", "status"], registry=self._registry
        )
        self._seconds = Histogram(
            "textkin_request_seconds",
            "Time to answer, a long poll's wait included.",
            ["route"],
            buckets=_BUCKETS,
            registry=self._registry,
        )

    def observe(self, route: str, status: int, seconds: float) -> None:
        """Count a request."""
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def report(self, gauges: Mapping[str, int]) -> bytes:
        """Return the text format, with the given values read from the database."""
        registry = self._registry
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            registry = CollectorRegistry()
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry) + generate_latest(_Gauges(gauges))


class _Gauges:
    def __init__(self, values: Mapping[str, int]) -> None:
        self._values = values

    def collect(self) -> list[GaugeMetricFamily]:
        return [
            GaugeMetricFamily(f"textkin_{name}", _GAUGES[name], value)
            for name, value in self._values.items()
        ]
