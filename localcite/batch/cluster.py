"""Spreads verification over a Ray cluster. Reading, logging and writing stay on the driver."""

import logging
import pickle
import socket
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import chain, count, islice
from typing import Any
from urllib.parse import urlsplit

from localcite.case import Case
from localcite.errors import InputError, LocalciteError, ModelError
from localcite.network import check_url
from localcite.report import Rejected, Report
from localcite.settings import Settings
from localcite.verifier import Verifier

LARGEST_CHUNK = 64
THREADS_PER_WORKER = 4

try:
    import pyarrow
    import ray.data
    from ray.data.block import BlockMetadata
    from ray.util.queue import Queue
except ImportError:
    raise InputError('--ray needs an extra: pip install ".[ray]"') from None


class Cluster:
    """Has the `verify_many` of a `Verifier`, and gives the same reports in the same order."""

    def __init__(self, address: str, verifier: Verifier) -> None:
        self._address = address
        self._settings, self._fingerprint = verifier.settings, verifier.fingerprint

    def verify_many(self, cases: Iterable[Case | Rejected]) -> Iterator[Report | Rejected]:
        chunks = _chunks(iter(cases))
        if (first := next(chunks, None)) is None:
            return
        with _connected(self._address, self._settings):
            workers, resources = plan_workers(
                self._settings, [node["Resources"] for node in ray.nodes() if node["Alive"]]
            )
            beside_driver = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
            queue = Queue(workers, {"num_cpus": 0, "label_selector": beside_driver})
            feeding = _feed(queue, chain([first], chunks))
            dataset = ray.data.read_datasource(
                _QueueSource(queue),
                override_num_blocks=1,
                num_cpus=0,
                label_selector=beside_driver,
            ).map_batches(
                Worker,
                fn_constructor_args=(
                    self._settings.model_copy(update={"threads": resources["num_cpus"]}),
                    self._fingerprint,
                ),
                batch_format="pyarrow",
                compute=ray.data.ActorPoolStrategy(size=workers),
                **resources,
            )
            numbers = count()
            for batch in dataset.iter_batches(
                batch_size=None, batch_format="pyarrow", prefetch_batches=0
            ):
                for number, results in _unpacked(batch):
                    if isinstance(results, LocalciteError):
                        raise results
                    if number != next(numbers):
                        raise LocalciteError("Ray lost records; run the same command to resume")
                    yield from results
            if feeding.result() != next(numbers):
                raise LocalciteError("Ray lost records; run the same command to resume")


class Worker:
    """Loads the models once. Ray replaces a worker that dies, and repeats its chunks."""

    def __init__(self, settings: Settings, fingerprint: str) -> None:
        self._verifier = Verifier(settings)
        self._fingerprint = fingerprint

    def __call__(self, batch: Any) -> Any:
        return _packed([(number, self._verify(cases)) for number, cases in _unpacked(batch)])

    def _verify(self, cases: list[Case | Rejected]) -> list[Report | Rejected] | LocalciteError:
        """An error is returned, since Ray would bury a raised one in its own traceback."""
        try:
            if self._verifier.fingerprint != self._fingerprint:
                raise ModelError(f"{socket.gethostname()} has other models or another localcite")
            return list(self._verifier.verify_many(cases))
        except LocalciteError as error:
            return error


class _QueueSource(ray.data.Datasource):  # type: ignore[misc]
    """Streams from the driver, so that workers need no shared storage."""

    def __init__(self, queue: Any) -> None:
        super().__init__()
        self._queue = queue

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, *_: object, **__: object) -> list[Any]:
        queue = self._queue
        unknown = BlockMetadata(num_rows=None, size_bytes=None, input_files=None, exec_stats=None)
        return [ray.data.ReadTask(lambda: (_packed([at]) for at in iter(queue.get, None)), unknown)]


def _chunks(cases: Iterator[Case | Rejected]) -> Iterator[tuple[int, list[Case | Rejected]]]:
    """Numbered chunks. They start small, so that a short file still reaches every worker."""
    for number in count():
        if not (chunk := list(islice(cases, min(number + 1, LARGEST_CHUNK)))):
            return
        yield number, chunk


def _feed(queue: Any, chunks: Iterable[object]) -> Future[int]:
    """Fill the queue from a thread, whose result is the number of chunks."""
    outcome: Future[int] = Future()

    def fill() -> None:
        try:
            try:
                sent = sum(queue.put(chunk) is None for chunk in chunks)
            finally:
                queue.put(None)
            outcome.set_result(sent)
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=fill, daemon=True).start()
    return outcome


def _packed(items: list[object]) -> Any:
    return pyarrow.table({"item": [pickle.dumps(item) for item in items]})


def _unpacked(batch: Any) -> list[Any]:
    return [pickle.loads(item) for item in batch["item"].to_pylist()]


def plan_workers(settings: Settings, nodes: list[dict[str, float]]) -> tuple[int, dict[str, int]]:
    """How many workers to start, and what each takes: a GPU where there are any, else cores."""
    on_gpus = settings.device != "cpu" and any(node.get("GPU") for node in nodes)
    if on_gpus:
        shares = [node.get("CPU", 0) // node["GPU"] for node in nodes if node.get("GPU")]
        threads = settings.threads or max(1, int(min(THREADS_PER_WORKER, *shares)))
        workers = sum(min(node.get("GPU", 0), node.get("CPU", 0) // threads) for node in nodes)
    else:
        cores = [int(node.get("CPU", 0)) for node in nodes]
        threads = settings.threads or max(1, min(THREADS_PER_WORKER, max(cores)))
        workers = sum(each // threads for each in cores)
    if not workers:
        raise InputError(f"no node of the cluster has room for a worker with {threads} threads")
    return int(workers), {"num_cpus": threads, "num_gpus": int(on_gpus)}


@contextmanager
def _connected(address: str, settings: Settings) -> Iterator[None]:
    if address != "auto":
        _check_reachable(address, settings)
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        context.target_max_block_size = 1  # Each chunk leaves at once, as a task of its own.
        yield
    except (ConnectionError, ray.exceptions.RayError) as error:
        raise LocalciteError(f"Ray at {address}: {str(error).strip().splitlines()[-1]}") from None
    finally:
        ray.shutdown()


def _check_reachable(address: str, settings: Settings) -> None:
    """Ray itself retries a wrong address for minutes."""
    url = f"http://{address}"
    try:
        host, port = urlsplit(url).hostname, urlsplit(url).port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"--ray: expected HOST:PORT of the cluster's head, or auto, not {address}")
    check_url(url, settings.allowed_hosts)
    try:
        socket.create_connection((host, port), timeout=5).close()
    except OSError as error:
        raise LocalciteError(f"no Ray cluster answers at {address} ({error})") from None
