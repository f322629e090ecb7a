"""Runs localcite and the chunk baseline side by side, for speed and accuracy. Use quiet cores.

    python scripts/benchmark.py FILE... [--sample N]

FILE holds labelled claims. The baseline is what a capable user writes: a cross-encoder over
300-word chunks, best chunk wins, batch size 1, in bfloat16 where the CPU has it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, quantiles

from localcite import Report, Verifier
from localcite.evaluation.labelled import LabelledClaim, read_claims, sampled
from localcite.evaluation.metrics import balanced_accuracy
from localcite.shipped import CHECKOUT
from localcite.weights import locate, manifest

_CHUNK_WORDS = 300
_WORDS_PER_PAGE = 500
_LOCALCITE = [sys.executable, "-m", "localcite"]


def chunk_baseline(rows: Sequence[LabelledClaim]) -> tuple[list[float], float]:
    """Each row's support, and the warm seconds that all took."""
    from sentence_transformers import CrossEncoder

    from localcite.judges.screen.torch_runner import fastest_precision

    precision = {"dtype": fastest_precision("cpu")}
    model = CrossEncoder(
        str(locate(manifest()["screen"].name)), device="cpu", model_kwargs=precision
    )

    def support(row: LabelledClaim) -> float:
        words = row.source.split()
        starts = range(0, len(words) or 1, _CHUNK_WORDS)
        pairs = [(" ".join(words[at : at + _CHUNK_WORDS]), row.claim) for at in starts]
        odds = model.predict(pairs, batch_size=1, apply_softmax=True, show_progress_bar=False)
        return float(odds[:, 0].max())

    support(rows[0])
    started = time.perf_counter()
    return [support(row) for row in rows], time.perf_counter() - started


def through_library(rows: Sequence[LabelledClaim]) -> tuple[list[float], float]:
    verifier = Verifier(device="cpu")
    verifier.panel.load()
    started = time.perf_counter()
    reports = [x for x in verifier.verify_many(row.case() for row in rows) if isinstance(x, Report)]
    seconds = time.perf_counter() - started
    stages = Counter(x.claims[0].citations[0].decided_by for x in reports)
    print(f"Screen tokens a claim: {verifier.panel.screen.tokens_read / len(rows):.0f}")
    print("Settled by:", ", ".join(f"{name} {n / len(rows):.1%}" for name, n in stages.items()))
    return [report.claims[0].support for report in reports], seconds


def through_batch(rows: Sequence[LabelledClaim]) -> tuple[list[float], float]:
    """Warm time is that of the whole run, less that of a run with one record."""
    with tempfile.TemporaryDirectory() as folder:
        costs = []
        for name, chosen in (("one", rows[:1]), ("all", rows)):
            records, output = Path(folder, f"{name}.jsonl"), Path(folder, f"{name}-out.jsonl")
            records.write_text("".join(row.case().model_dump_json() + "\n" for row in chosen))
            costs.append(command("batch", str(records), "--output", str(output), "--device=cpu"))
        reports = [json.loads(line) for line in output.read_bytes().splitlines()]
    print(f"Peak memory of batch: {costs[1][1]:.0f} MB")
    return [report["claims"][0]["support"] for report in reports], costs[1][0] - costs[0][0]


def command(*arguments: str) -> tuple[float, float]:
    """Seconds and peak megabytes of one run of localcite."""
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    child = subprocess.Popen([*_LOCALCITE, *arguments], stdin=quiet, stdout=quiet, stderr=quiet)
    usage = os.wait4(child.pid, 0)[2]
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def accuracy(rows: Sequence[LabelledClaim], supports: Sequence[float]) -> float:
    """The mean over sets; sets whose names differ only after an underscore are pooled."""
    outcomes: dict[str, list[tuple[bool, bool]]] = {}
    for row, support in zip(rows, supports, strict=True):
        outcomes.setdefault(row.dataset.partition("_")[0], []).append((row.good, support >= 0.5))
    return fmean(x for own in outcomes.values() if (x := balanced_accuracy(own)) is not None)


def side_by_side(rows: Sequence[LabelledClaim]) -> None:
    # The baseline goes last: a child's peak memory would count this process's torch.
    runs = {"batch": through_batch(rows), "library": through_library(rows)}
    runs["baseline"] = chunk_baseline(rows)
    for name, (supports, seconds) in runs.items():
        print(
            f"{name:<9}{len(rows) / seconds:7.2f} claims/s {runs['baseline'][1] / seconds:6.1f}x"
            f"   balanced accuracy {100 * accuracy(rows, supports):.1f}"
        )


def start_up() -> None:
    example = str((CHECKOUT or Path()) / "examples" / "leave.json")
    for name, arguments in {
        "--help": ["--help"],
        "an input error": ["verify", "-"],
        "a cold verify": ["verify", example],
    }.items():
        seconds = min(command(*arguments)[0] for _ in range(3))
        print(f"{name}: {seconds:.2f} s")


def latencies(rows: Sequence[LabelledClaim]) -> None:
    """Warm answers of five good claims: with their own passages, and with one long source."""
    verifier = Verifier(device="cpu")
    verifier.panel.load()
    good = [row for row in rows if row.good]
    short = [row for row in good if len(row.source.split()) <= _CHUNK_WORDS // 2]
    seconds = []
    for five in _fives(short):
        claims = [{"text": row.claim, "citation_ids": [n]} for n, row in enumerate(five, start=1)]
        seconds.append(
            _timed(verifier.verify_case, {"claims": claims, "sources": [x.source for x in five]})
        )
    if len(seconds) > 1:
        cuts = quantiles(seconds, n=20, method="inclusive")
        print(f"Five claims, five passages: median {cuts[9]:.2f} s, 95% {cuts[18]:.2f} s")
    claims = [{"text": row.claim, "citation_ids": [1]} for row in short[:5]]
    filler = " ".join(row.source for row in [*short[:5], *rows]).split(" ")
    for pages in (10, 100, 1_000):
        words = (filler * (pages * _WORDS_PER_PAGE // len(filler) + 1))[: pages * _WORDS_PER_PAGE]
        record = {"claims": claims, "sources": [" ".join(words)]}
        taken = _timed(verifier.verify_case, record)
        print(f"Five claims, one source of {pages} pages: {taken:.2f} s")


def _fives(rows: Sequence[LabelledClaim]) -> Iterator[Sequence[LabelledClaim]]:
    return (rows[at : at + 5] for at in range(0, min(len(rows), 100) - 4, 5))


def _timed(verify: Callable[[dict[str, object]], Report], record: dict[str, object]) -> float:
    started = time.perf_counter()
    verify(record)
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--sample", type=int, help="take at most this many rows of each file")
    options = parser.parse_args()
    chosen = sampled(read_claims(options.files), options.sample)
    start_up()
    side_by_side(chosen)
    latencies(chosen)
