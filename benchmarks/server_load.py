"""The server under a crowd of matches, and the paper's backend with many users."""

import json
import time
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
from sqlalchemy import update

from benchmarks.harness import scratch, table
from tests.server import drills, people, services
from tests.servers import serve
from textkin.server import accounts, tables
from textkin.server.database import Database, database_url
from textkin.server.tokens import hashed

MATCHES = 500
POPULATIONS = (1_000, 100_000)
WORDS = np.array([f"{rank * 2654435761 % 2**32:x}" for rank in range(1_000_000)], dtype=object)
ZIPF = np.cumsum(1 / np.arange(1, len(WORDS) + 1) ** 1.2)


def draw(chance, tokens):
    """Return the ranks of the distinct words in a text of so many tokens."""
    return np.unique(np.searchsorted(ZIPF, chance.random(tokens) * ZIPF[-1]))


def population(users):
    """Return the rows of `words`, in order of first use, and of `accounts`."""
    chance, counts = np.random.default_rng(users), np.zeros(len(WORDS), int)
    order, rows = [], []
    for user in range(users):
        ranks = draw(chance, 300)
        order.append(ranks[counts[ranks] == 0])
        counts[ranks] += 1
        rows.append((hashed(str(user)), None, 0, 0, 0, None, accounts.pack(set(WORDS[ranks]))))
    return [(WORDS[rank], 0, int(counts[rank]), 0, 0) for rank in np.concatenate(order)], rows


def load(url, words, users):
    with Database(database_url(url)) as database, database.writing() as connection:
        cursor = connection.connection.cursor()
        for name, rows in (("words", words), ("accounts", users)):
            if database.file:
                marks = ",".join("?" * len(rows[0]))
                cursor.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
            else:
                with cursor.copy(f"COPY {name} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
                cursor.execute(f"ANALYZE {name}")
        total = len(users)
        connection.execute(update(tables.totals).values(users=total, published_users=total))


def submission_times(servers):
    """Give each server the same new users in turn; return its mean milliseconds."""
    chance, times = np.random.default_rng(0), []
    for _ in range(61):
        words = WORDS[chance.permutation(draw(chance, 27_000))[:5_000]]
        assert len(words) == 5_000
        body = json.dumps({"words": list(words)})
        for server in servers:
            with closing(drills.Line(server.port)) as line:
                me = people.bearer(json.loads(line.ask("POST", "/v1/users"))["token"])
                start = time.perf_counter()
                line.ask("PUT", "/v1/users/me/vocabulary", me, body)
                times.append(time.perf_counter() - start)
    return 1000 * np.reshape(times, (-1, len(servers)))[1:].mean(axis=0)  # The first warms up.


def crowds(folder, databases):
    for name, new_url in databases.items():
        options = ["--database", new_url()]
        with serve(folder, *options, "--workers", 2) as server:
            drills.crowd([server.port], 20)
            ends = drills.crowd([server.port], MATCHES)
        with serve(folder, *options) as one, serve(folder, *options) as two:
            alone = np.median([drills.crowd([one.port, two.port], 1) for _ in range(21)])
        yield [
            name,
            f"{len(ends)} of {MATCHES}",
            f"{len(ends) / max(ends):.0f}",
            f"{np.percentile(ends, 99):.1f} s",
            f"{1000 * alone:.0f} ms",
        ]


def submissions(folder, databases):
    populations = [population(users) for users in POPULATIONS]
    model = people.save_model(folder / "seed.model")
    options = ["--protocol", "paper", "--model", model, "--no-reference-users", "--database"]
    for name, new_url in databases.items():
        with ExitStack() as stack:
            urls = [new_url() for _ in populations]
            servers = [stack.enter_context(serve(folder, *options, url)) for url in urls]
            for url, rows in zip(urls, populations, strict=True):
                load(url, *rows)
            times = submission_times(servers)
        sizes = [len(words) for words, _ in populations]
        cells = [
            f"{ms:.0f} ms ({size:,} words known)" for ms, size in zip(times, sizes, strict=True)
        ]
        yield [name, *cells, f"{times[1] / times[0]:.2f}"]


def main():
    with scratch() as name, services.running_postgres() as postgres:
        folder = Path(name)
        databases = services.new_databases(folder, postgres)
        header = ["Finished", "Matches a second", "p99", "One match alone"]
        table([f"{MATCHES} matches at once", *header], list(crowds(folder, databases)))
        header = [*(f"{users:,} users" for users in POPULATIONS), "Ratio"]
        table(["Submitting 5,000 words", *header], list(submissions(folder, databases)))


if __name__ == "__main__":
    main()
