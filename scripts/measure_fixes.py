"""Shuffle the markers of supported sentences, and count where `--apply-fixes` moves them.

Each line of FILE is an input record with `labels`: [{"claim", "citation_ids", "label"}], where
`claim` is a sentence of the answer with its `[n]` markers. Settings come from the environment.
"""

import random
import re
import tempfile
from collections import Counter
from typing import Any

import click

from localcite.gate import Gate
from localcite.intake import read_rows

MARKERS = re.compile(r"(?:\s*\[\d[\d, ]*\])+")


def shuffled(record: dict[str, Any], rng: random.Random) -> tuple[str, dict[str, list[str]]]:
    """The answer with its supported sentences' markers swapped, and each one's original ids."""
    answer = record["answer"]
    supported = [
        label
        for label in record["labels"]
        if label["label"] == "supported"
        and label["claim"] in answer
        and MARKERS.search(label["claim"])
    ]
    originals = {}
    for label, donor in zip(supported, rng.sample(supported, len(supported)), strict=True):
        markers = " " + "".join(f"[{id_}]" for id_ in donor["citation_ids"])
        sentence = MARKERS.sub(markers, label["claim"])
        answer = answer.replace(label["claim"], sentence, 1)
        originals[sentence] = label["citation_ids"]
    return answer, originals


@click.command(help=__doc__)
@click.argument("file")
@click.option("--seed", default=0)
def main(file: str, seed: int) -> None:
    rng, counts = random.Random(seed), Counter[str]()
    with (
        tempfile.TemporaryDirectory() as folder,
        Gate(store=f"{folder}/audit.db", apply_fixes=True, max_citation_repair_attempts=0) as gate,
    ):
        for number, row in enumerate(read_rows(file)):
            record: dict[str, Any] = dict(row.fields)
            answer, originals = shuffled(record, rng)
            # A pipeline for each, since so many bad answers would open a shared breaker.
            outcome = gate.for_pipeline(str(number)).repair(
                answer, record["sources"], question=record["question"]
            )
            counts["answers"] += 1
            counts["sentences shuffled"] += len(originals)
            counts["left with no original source"] += sum(
                not any(f"[{id_}]" in sentence for id_ in ids)
                for sentence, ids in originals.items()
            )
            attempts = outcome.repair.attempts if outcome.repair else []
            for fix in (fix for each in attempts for fix in each.changes if fix.kind == "repoint"):
                ids = next((ids for text, ids in originals.items() if fix.claim_text in text), None)
                if ids is None:
                    counts["moves in sentences that were not shuffled"] += 1
                else:
                    counts["moves"] += 1
                    counts["moves to an original source"] += fix.after[0] in ids
    for name, count in counts.items():
        click.echo(f"{name}: {count}")
    click.echo(f"share: {counts['moves to an original source'] / max(counts['moves'], 1):.1%}")


if __name__ == "__main__":
    main()
