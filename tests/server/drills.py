"""A crowd of matches, crashes and fuzzing: short in the tests, at length in the benchmarks."""

import http.client
import json
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy import select

from tests.server.people import bearer, miscounts, new_mailbox
from tests.servers import wait_until
from textkin.server import accounts, tables
from textkin.server.tokens import hashed
from textkin.server.workers import allow_many_connections


class Line(http.client.HTTPConnection):
    """A client that takes far less of the processor than httpx, and that never retries."""

    def __init__(self, port):
        super().__init__("127.0.0.1", port, timeout=120)

    def ask(self, method, path, headers=None, body=None):
        self.request(method, path, body, {"Content-Type": "application/json", **(headers or {})})
        response = self.getresponse()
        content = response.read()
        assert response.status < 300, (response.status, content)
        return content


def crowd(ports, matches):
    """Open all the invitations, then accept them all at once, with envelopes of the real sizes.

    Return the seconds from then until each match's two sides have checked what they received.
    """
    allow_many_connections()
    start = []
    all_open = threading.Barrier(2 * matches, lambda: start.append(time.perf_counter()), 300)
    filler = [os.urandom(size) for size in (32_851, 170)]  # A default match's envelopes.

    def envelope(mailbox, inviter, round):
        label = f"{mailbox} {inviter}".encode()
        return label + filler[round - 1][len(label) :]

    def side(mailbox, inviter):
        me = bearer()
        with closing(Line(ports[0] if inviter else ports[-1])) as line:
            if inviter:
                line.ask("PUT", mailbox, me)
                line.ask("PUT", f"{mailbox}/envelopes/1", me, envelope(mailbox, inviter, 1))
            all_open.wait()
            if not inviter:
                line.ask("PUT", f"{mailbox}/claim", me)
            for round in (1, 2):
                place = f"{mailbox}/envelopes/{round}"
                if round == 2 or not inviter:
                    line.ask("PUT", place, me, envelope(mailbox, inviter, round))
                while not (received := line.ask("GET", f"{place}?wait=25", me)):
                    assert time.perf_counter() < start[0] + 300
                assert received == envelope(mailbox, not inviter, round)
            line.ask("DELETE", mailbox, me)
        return time.perf_counter() - start[0]

    names = [new_mailbox() for _ in range(matches)]
    with ThreadPoolExecutor(2 * matches) as pool:
        ends = list(pool.map(side, names * 2, [True] * matches + [False] * matches))
    return [max(pair) for pair in zip(ends[:matches], ends[matches:], strict=True)]


class _Writer:
    """Submits, replaces, leaves and sends envelopes, noting what the server may hold."""

    def __init__(self, seed):
        self._random = random.Random(seed)
        self.allowed = {}  # For each token, its possible vocabularies; None is no account.
        self.envelopes = {}
        self.acknowledged = 0
        self.last_began = None

    def write_until_cut_off(self, port):
        with closing(Line(port)) as self._line:
            try:
                while True:
                    self._live_a_life()
            except (OSError, http.client.HTTPException):
                return

    def _live_a_life(self):
        token = json.loads(self._ask("POST", "/v1/users"))["token"]
        self.allowed[token] = {frozenset()}
        for _ in range(2):
            words = frozenset(f"w{n}" for n in self._random.sample(range(3000), 500))
            body = json.dumps({"words": list(words)})
            self._change(token, words, "PUT", "/v1/users/me/vocabulary", body)
        if self._random.random() < 0.7:
            self._change(token, None, "DELETE", "/v1/users/me", None)
        mailbox, me, body = new_mailbox(), bearer(), self._random.randbytes(20_000)
        self._ask("PUT", mailbox, me)
        self._ask("PUT", f"{mailbox}/envelopes/1", me, body)
        self.envelopes[hashed(mailbox.rpartition("/")[2])] = hashed(body)

    def _change(self, token, outcome, method, path, body):
        self.allowed[token].add(outcome)
        self._ask(method, path, bearer(token), body)
        self.allowed[token] = {outcome}

    def _ask(self, *request):
        self.last_began = time.perf_counter()
        answer = self._line.ask(*request)
        self.acknowledged += 1
        return answer

    def losses(self, vocabularies, envelopes):
        lost = sum(vocabularies.get(hashed(t)) not in may for t, may in self.allowed.items())
        return lost + sum(envelopes.get(name) != sent for name, sent in self.envelopes.items())


def crashes(server, database, times):
    """SIGKILL a paper server under four writers, restart it and audit it, `times` over."""
    writers, chance, tally = [_Writer(seed) for seed in range(4)], random.Random(0), Counter()

    def acknowledged():
        return sum(writer.acknowledged for writer in writers)

    for _ in range(times):
        warm = acknowledged() + 24
        with ThreadPoolExecutor(len(writers)) as pool:
            running = [pool.submit(w.write_until_cut_off, server.port) for w in writers]
            try:
                wait_until(lambda warm=warm: acknowledged() >= warm)
                time.sleep(chance.uniform(0, 0.1))
            finally:
                killed = time.perf_counter()
                server.kill()
            for writing in running:
                writing.result()
        tally["mid_write"] += any(writer.last_began < killed for writer in writers)
        server.start()
        with database.reading() as connection:
            rows = connection.execute(select(tables.accounts))
            vocabularies = {row.token: accounts.unpack(row.vocabulary) for row in rows}
            rows = connection.execute(select(tables.envelopes))
            envelopes = {row.mailbox: hashed(row.body) for row in rows}
            tally["miscounts"] += miscounts(connection)
        tally["lost"] += sum(writer.losses(vocabularies, envelopes) for writer in writers)
    tally["acknowledged"] = acknowledged()
    return tally


def fuzz(server, examples, *, inside):
    """Run Schemathesis on a paper server; return how many requests it checked.

    Random names find no mailbox, and leaving ends the account. So a run `inside` keeps to one real
    mailbox and never leaves.
    """
    mailbox = new_mailbox()
    with closing(Line(server.port)) as line:
        me = bearer(json.loads(line.ask("POST", "/v1/users"))["token"])
        line.ask("PUT", mailbox, me)
    name = f'name = "{mailbox.rpartition("/")[2]}"' if inside else ""
    (server.folder / "schemathesis.toml").write_text(f"[parameters]\nwait = 0\n{name}\n")
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--header", f"Authorization: {me['Authorization']}", "--seed", "0"]
    command += [
        "--checks",
        "not_a_server_error,status_code_conformance,response_schema_conformance",
    ]
    command += ["--max-examples", str(examples), "--phases", "coverage,fuzzing"]
    command += ["--exclude-operation-id-regex", "^leave"] if inside else []
    done = subprocess.run(command, cwd=server.folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return int(re.search(r"(\d+) generated", done.stdout)[1])
