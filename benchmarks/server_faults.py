"""Kill the server in the middle of writes, and fuzz its API. No figure here is a time."""

from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.harness import scratch, table
from tests.server import drills, people, services
from tests.servers import serve
from textkin.server.database import Database, database_url

KILLS = 50


def server_errors(server):
    families = text_string_to_metric_families(httpx.get(f"{server.url}/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    counts = (sample for sample in samples if sample.name == "textkin_requests_total")
    return int(sum(count.value for count in counts if count.labels["status"] >= "500"))


def faults(folder, model, url):
    options = ["--protocol", "paper", "--model", model, "--database", url]
    with serve(folder, *options) as server, Database(database_url(url)) as database:
        tally = drills.crashes(server, database, KILLS)
        fuzzed = sum(drills.fuzz(server, 100, inside=inside) for inside in (True, False))
        counted = ("mid_write", "acknowledged", "lost", "miscounts")
        return [KILLS, *map(tally.__getitem__, counted), fuzzed, server_errors(server)]


def main():
    titles = [
        "Kills",
        "Kills with a write in flight",
        "Writes acknowledged",
        "Acknowledged writes lost",
        "Counts that differ from a recount",
        "Schemathesis cases",
        "Answers with a 5xx status",
    ]
    with scratch() as name, services.running_postgres() as postgres:
        folder = Path(name)
        model = people.save_model(folder / "seed.model")
        databases = services.new_databases(folder, postgres)
        columns = [[f"{n:,}" for n in faults(folder, model, new())] for new in databases.values()]
    table(["", *databases], zip(titles, *columns, strict=True))


if __name__ == "__main__":
    main()
