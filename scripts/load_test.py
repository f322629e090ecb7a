"""Compare `localcite serve` with `localcite batch`, then send it twice what it can serve.

Starts its own server on loopback, with a temporary store and the default settings.
Exits 1 if a target is missed.
"""

import asyncio
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import httpx2
import psutil

from localcite.store import Store
from localcite.store.records import RESULT_KINDS

LEAST_SHARE_OF_BATCH = 0.8
MOST_MEMORY_GROWTH = 0.1
TIMEOUT_SECONDS = 180

_LOCALCITE = [sys.executable, "-m", "localcite"]
_PLACES = ["Leeds", "Bristol", "Cardiff", "Dundee", "Exeter", "Norwich", "Oxford", "York"]


def record(number: int) -> dict[str, object]:
    """One claim and a source of its own, so that nothing is cached. One in five is unsupported."""
    chance = random.Random(number)
    place, days = chance.choice(_PLACES), chance.randint(20, 35)
    source = (
        f"Policy {number} covers the {place} office. Full-time staff there receive {days} days of "
        f"paid leave each year. The office opens at {chance.randint(7, 10)} am on weekdays."
    )
    claim = f"get {days} days of paid leave a year" if number % 5 else "are given a company car"
    answer = f"Full-time staff in {place} {claim} [1]."
    return {"id": str(number), "answer": answer, "sources": [source]}


def batch_rate(folder: Path, count: int) -> float:
    """Answers a second by `batch`'s own clock, which starts once the models are loaded."""
    (cases := folder / "cases.jsonl").write_text(
        "".join(json.dumps(record(number)) + "\n" for number in range(count))
    )
    command = [*_LOCALCITE, "batch", str(cases), "--output", str(folder / "reports.jsonl")]
    run = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    if run.returncode or not (seconds := re.search(r"over ([\d.]+) s", run.stderr)):
        raise click.ClickException(f"batch failed: {run.stderr}")
    return count / float(seconds[1])


@contextmanager
def serving(store: Path, places: int) -> Iterator[tuple[str, psutil.Process]]:
    command = [*_LOCALCITE, "serve", "--port=0", f"--store={store}", f"--max-waiting={places}"]
    log = store.with_name("serve.log")
    with log.open("w") as file, subprocess.Popen(command, stderr=file) as server:
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not (ready := re.search(r"(?s)Listening on (\S+).*Ready", log.read_text())):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise click.ClickException(f"serve did not start: {log.read_text()}")
                time.sleep(0.2)
            yield ready[1], psutil.Process(server.pid)
        finally:
            server.terminate()


class Load:
    def __init__(self, url: str, key: str) -> None:
        self.statuses: dict[int, int] = {}
        """By record number."""
        self.client = httpx2.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"},
            timeout=TIMEOUT_SECONDS,
            # An idle connection is dropped well before the server would close it.
            limits=httpx2.Limits(max_connections=None, keepalive_expiry=1),
            trust_env=False,
        )

    async def send(self, number: int) -> None:
        response = await self.client.post("/v1/verify", json=record(number))
        self.statuses[number] = response.status_code

    async def steady(self, count: int, clients: int) -> float:
        """Answers a second, with each client sending its next as soon as it has a reply."""
        numbers, started = iter(range(count)), time.monotonic()

        async def one_client() -> None:
            for number in numbers:
                await self.send(number)

        await asyncio.gather(*(one_client() for _ in range(clients)))
        return Counter(self.statuses.values())[200] / (time.monotonic() - started)

    async def flood(self, rate: float, seconds: int, server: psutil.Process) -> list[float]:
        """Send at a fixed rate whatever the replies; give the MiB in use from the first 429 on."""
        first, started = len(self.statuses), time.monotonic()
        memory: list[float] = []
        async with asyncio.TaskGroup() as requests:
            for sent in range(int(rate * seconds)):
                await asyncio.sleep(started + sent / rate - time.monotonic())
                requests.create_task(self.send(first + sent))
                if memory or 429 in self.statuses.values():
                    memory.append(server.memory_info().rss / 2**20)
        return memory


async def measure(folder: Path, count: int, clients: int, seconds: int) -> bool:
    in_batch = batch_rate(folder, count)
    with Store.open(folder / "audit.db") as store:
        key = store.keys.add("load", "default", can_submit=True)
        with serving(folder / "audit.db", places=clients * 3 // 2) as (url, server):
            load = Load(url, key)
            async with load.client:
                served = await load.steady(count, clients)
                memory = await load.flood(2 * served, seconds, server)
        logged = sorted(int(str(e.trace_id)) for e in store.log.entries(kinds=RESULT_KINDS))

    flood = Counter(status for number, status in load.statuses.items() if number >= count)
    accepted = sorted(number for number, status in load.statuses.items() if status == 200)
    results = {
        f"batch: {in_batch:.1f} answers a second; {clients} clients: {served:.1f}, "
        f"or {served / in_batch:.0%}": served >= LEAST_SHARE_OF_BATCH * in_batch,
        f"statuses at {2 * served:.1f} a second for {seconds} s: {dict(flood)}": (
            flood.keys() == {200, 429}
        ),
        f"{len(accepted)} replies of 200, {len(logged)} in the audit log": logged == accepted,
    }
    if memory:
        line = f"memory: {memory[0]:.0f} MiB at the first 429, at most {max(memory):.0f} after"
        results[line] = max(memory) <= memory[0] * (1 + MOST_MEMORY_GROWTH)
    for line, met in results.items():
        click.echo(f"{'ok    ' if met else 'MISSED'} {line}")
    return all(results.values())


@click.command(help=__doc__)
@click.option("--records", type=click.IntRange(1, 100_000), default=320, show_default=True)
@click.option("--clients", type=click.IntRange(1, 256), default=32, show_default=True)
@click.option(
    "--seconds", type=click.IntRange(1, 600), default=30, help="Of overload. Default: 30."
)
def main(records: int, clients: int, seconds: int) -> None:
    for name in [*os.environ]:
        if name.startswith("LOCALCITE_") and name != "LOCALCITE_CACHE_DIR":
            del os.environ[name]
    os.environ["LOCALCITE_CONFIG"] = os.devnull
    with tempfile.TemporaryDirectory(prefix="localcite-load-") as folder:
        sys.exit(not asyncio.run(measure(Path(folder), records, clients, seconds)))


if __name__ == "__main__":
    main()
