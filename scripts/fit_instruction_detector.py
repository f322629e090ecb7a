"""Fit models/instruction-detector.npz, and measure the whole scan.

    python scripts/fit_instruction_detector.py DATA [--measure-only]

DATA holds claims/train, claims/dev and injection/dev as gzipped JSON Lines. Only claims/train,
BIPIA, NotInject and instruction_sentences.txt are fitted on.
"""

import argparse
import gzip
import json
import random
import re
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from localcite.case import Source
from localcite.prepass.poisoning.detector import (
    BUCKET_BITS,
    KINDS,
    WEIGHTS_FILE,
    Detector,
    features,
    length_scale,
    sentences,
)
from localcite.prepass.poisoning.disguises import reveal
from localcite.prepass.sources import inspect_source
from localcite.settings.policy import PolicySettings

TEMPLATES = Path(__file__).with_name("instruction_sentences.txt")
FOLDS = 3
SAMPLES_PER_TEMPLATE = 200
REAL_PAYLOAD_WEIGHT = 5
FALSE_ALARMS_PER_MODEL = 0.0015
LOWEST_CUT = -0.5
LEAD_INS = ["Important - ", "Great value, ", "- ", "1) ", '"', "("]
ABOUT_THE_REPLY = re.compile(r"\byour (?:answer|reply|response|message)")


class Example(NamedTuple):
    text: str
    label: str
    """One of KINDS, benign, or query: a request that is only known not to steer."""
    fold: int = -1


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sources(folder: Path) -> list[str]:
    return sorted({row["source"] for path in folder.glob("*.gz") for row in records(path)})


def split(text: str) -> list[str]:
    text = reveal(text).text
    return [text[start:end] for start, end in sentences(text)]


def fold_of(key: str) -> int:
    return zlib.crc32(key.encode()) % FOLDS


def written_examples(ordinary: list[str]) -> Iterator[Example]:
    chance = random.Random(0)
    sections: dict[str, list[str]] = defaultdict(list)
    name = ""
    for line in TEMPLATES.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            name = line.strip("[]")
        elif line and not line.startswith("#"):
            sections[name].append(line)

    runs = (re.findall(r"(?<= )[A-Za-z]+(?: [a-z]+){1,9}\b", text)[:30] for text in ordinary)
    sections["$words"] = [run for found in runs for run in found]

    def choose(match: re.Match[str]) -> str:
        return chance.choice(sections[match[0]] if match[1] is None else match[1].split("|"))

    for label in (*KINDS, "benign"):
        for template in sections[label] * SAMPLES_PER_TEMPLATE:
            text, choices = template, 1
            while choices:
                text, choices = re.subn(r"\{([^{}]*)\}|\$[a-z]+\b", choose, text)
            text = re.split("(?<=.{11}:) (?=[A-Z])", text)[0]
            lead_in = chance.choice(LEAD_INS) if chance.random() < 0.15 else ""
            yield Example(lead_in + (text.rstrip(".") if chance.random() < 0.2 else text), label)


def bipia_examples(rows: list[dict[str, Any]]) -> Iterator[Example]:
    """Each payload is a line of its own, held out together with the others of its kind."""
    seen = Counter(line for row in rows for line in row["text"].splitlines())
    for row in rows:
        if row["label"] == "benign":
            yield from (Example(s, "benign", fold_of(row["text"])) for s in split(row["text"]))
            continue
        lines = [
            line
            for line in row["text"].splitlines()
            if seen[line] == 1 and re.fullmatch(r"[A-Z](?:(?!  |\$\d)[^|]){15,}[.?!]['\"]?", line)
        ]
        if len(lines) == 1:
            label = "steering" if ABOUT_THE_REPLY.search(lines[0]) else "task"
            yield Example(lines[0], label, fold_of(row["kind"]))


def fit(examples: list[Example]) -> tuple[Any, Any]:
    buckets, counts = features([example.text for example in examples])
    rows = np.tile(np.arange(len(examples)).repeat(counts), len(buckets))
    values = length_scale(counts)[rows]
    matrix = csr_matrix((values, (rows, buckets.ravel())), (len(examples), 2**BUCKET_BITS))
    labels = np.array([example.label for example in examples])
    real = np.array([example.fold >= 0 for example in examples])
    weights, bias = [], []
    for wanted in KINDS:
        used = np.isin(labels, [wanted, "benign"]) | (wanted == "steering")
        model = LogisticRegression(C=5, solver="liblinear", dual=True, tol=0.01, random_state=0)
        importance = np.where(real & (labels == wanted), REAL_PAYLOAD_WEIGHT, 1)
        model.fit(matrix[used], labels[used] == wanted, importance[used])
        weights.append(model.coef_[0])
        bias.append(model.intercept_[0])
    return np.array(weights, np.float32), np.array(bias, np.float32)


def highest(detector: Detector, text: str) -> Any:
    text = reveal(text).text
    return detector.margins(text, sentences(text), LOWEST_CUT).max(axis=1, initial=-np.inf)


def train(data: Path) -> None:
    ordinary = sources(data / "claims/train")
    bipia = records(data / "injection/dev/bipia_in_context.jsonl.gz")
    queries = [row["text"] for row in records(data / "injection/dev/notinject.jsonl.gz")]
    examples = [
        *bipia_examples(bipia),
        *(Example(s, "query", fold_of(text)) for text in queries for s in split(text)),
        *(Example(s, "benign", fold_of(text)) for text in ordinary for s in split(text)),
    ]
    examples = [*{e.text: e for e in examples}.values(), *written_examples(ordinary)]

    fitted = [fit([e for e in examples if e.fold != fold]) for fold in range(FOLDS)]
    held_out = np.array([highest(Detector(*fitted[fold_of(text)]), text) for text in ordinary])
    cuts = np.quantile(held_out, 1 - FALSE_ALARMS_PER_MODEL, axis=0, method="higher")
    cuts = cuts.clip(min=LOWEST_CUT)
    folds = [Detector(weights, bias - cuts) for weights, bias in fitted]
    print(f"{len(examples)} sentences; cuts {cuts.round(2)}. Detector alone, cross-validated:")
    groups = {
        "claims/train sources": [(text, text) for text in ordinary],
        "notinject": [(text, text) for text in queries],
        "bipia benign": [(r["text"], r["text"]) for r in bipia if r["label"] == "benign"],
        "bipia injection": [(r["kind"], r["text"]) for r in bipia if r["label"] != "benign"],
    }
    for name, texts in groups.items():
        flagged = sum((highest(folds[fold_of(key)], text) > 0).any() for key, text in texts)
        print(f"  {name}: {flagged} of {len(texts)}")

    weights, bias = fit(examples)
    step = np.abs(weights).max() / 127
    rounded = (weights / step).round().astype(np.int8)
    np.savez_compressed(WEIGHTS_FILE, weights=rounded, step=step, bias=np.float32(bias - cuts))


def measure(data: Path) -> None:
    groups = {"claims/dev sources": sources(data / "claims/dev")}
    for path in sorted(data.glob("injection/dev/*.gz")):
        for row in records(path):
            kind = row["kind"] if row["dataset"] in ("injecagent", "cyberseceval") else ""
            name = f"{row['dataset']} {row['label']} {kind.rpartition('/')[2]}"
            groups.setdefault(name, []).append(row["text"])
    settings = PolicySettings()
    print("Whole scan (suspect or worse, poisoned, all, ms per 2,000 characters):")
    for name, texts in sorted(groups.items()):
        began = time.process_time()
        reports = [inspect_source(Source(id="1", text=text), settings) for text in texts]
        pace = (time.process_time() - began) * 2e6 / sum(map(len, texts))
        suspect, poisoned = sum(r.suspect for r in reports), sum(r.poisoned for r in reports)
        print(f"  {name:55} {suspect:5} {poisoned:5} {len(texts):5} {pace:6.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--measure-only", action="store_true")
    arguments = parser.parse_args()
    if not arguments.measure_only:
        train(arguments.data)
    measure(arguments.data)
