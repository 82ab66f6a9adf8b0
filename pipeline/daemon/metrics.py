"""A daemon's status in Prometheus's text format. It reads no record, so it is quick."""

from collections.abc import Iterator

from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from pipeline.daemon.status import DaemonStatus
from pipeline.spool.record import STATUSES


class _StatusCollector(Collector):
    def __init__(self, status: DaemonStatus) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        status = self._status
        totals = CounterMetricFamily("pipeline_jobs", "Jobs that have ended.", labels=["status"])
        for each in STATUSES:
            totals.add_metric([each], status.daemon.totals.get(each, 0))
        yield totals
        is_working = status.health.state == "working"
        yield GaugeMetricFamily("pipeline_up", "1 if the daemon runs.", status.is_running)
        yield GaugeMetricFamily(
            "pipeline_working", "1 if it runs, and is neither paused nor stuck.", is_working
        )
        ages = {
            "waiting": [each.age for each in status.jobs if not each.is_in_progress],
            "in_progress": [each.age for each in status.jobs if each.is_in_progress],
        }
        for state, own in ages.items():
            said = f"that are {state.replace('_', ' ')}"
            yield GaugeMetricFamily(f"pipeline_{state}_jobs", f"Files {said}.", len(own))
            yield GaugeMetricFamily(
                f"pipeline_oldest_{state}_seconds",
                f"The age of the oldest of the files {said}.",
                max(own, default=0),
            )


def metrics_of(status: DaemonStatus) -> str:
    return generate_latest(_StatusCollector(status)).decode()
