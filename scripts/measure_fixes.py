"""Shuffle the markers of supported sentences, and count where `--apply-fixes` moves them.

Each line of FILE is an input record with `labels`: [{"claim", "citation_ids", "label"}], where
`claim` is a sentence of the answer with its `[n]` markers. Settings come from the environment.
"""

import random
import re
from collections import Counter
from typing import Any

import click

from localcite.gate.fixes import fixes_to_apply
from localcite.intake import read_rows
from localcite.report import Rejected
from localcite.verifier import Verifier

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
    records = [dict(row.fields) for row in read_rows(file)]
    spoiled = [shuffled(record, rng) for record in records]
    cases = [record | {"answer": each[0]} for record, each in zip(records, spoiled, strict=True)]
    for report, (_, originals) in zip(Verifier().verify_many(cases), spoiled, strict=True):
        if isinstance(report, Rejected):
            raise click.ClickException(f"{report.id}: {report.error}")
        counts["answers"] += 1
        counts["sentences shuffled"] += len(originals)
        counts["left with no original source"] += sum(
            not any(f"[{id_}]" in sentence for id_ in ids) for sentence, ids in originals.items()
        )
        for fix in (fix for fix in fixes_to_apply(report) if fix.kind == "repoint"):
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
