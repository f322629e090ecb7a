"""Outputs that are made from the finished reports: a table of citations, or a gzip file."""

import csv
import gzip
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO

from localcite.batch.lines import to_line
from localcite.report import Citation, ClaimReport, Rejected, Report

Results = Iterable[Report | Rejected]

COLUMNS = {
    "id": "string",
    "decision": "string",
    "claim": "string",
    "claim_start": "int64",
    "claim_end": "int64",
    "citation_id": "string",
    "classification": "string",
    "verification_status": "string",
    "support": "float64",
    "support_score": "int64",
    "evidence": "string",
    "page": "int64",
    "explanation": "string",
    "correction_instruction": "string",
    "suggested_source": "string",
    "error": "string",
}
_ROWS_PER_GROUP = 10_000
_FORMULA_STARTS = (*"=+-@＝＋－＠",)


def citation_rows(results: Results) -> Iterator[dict[str, object]]:
    """An uncited claim, an answer with no claims and a rejected record each keep one row too."""
    for result in results:
        if isinstance(result, Rejected):
            yield {"id": result.id, "error": result.error}
            continue
        answer: dict[str, object] = {"id": result.id, "decision": result.decision.value}
        if not result.claims:
            yield answer
        for claim in result.claims:
            row = answer | _claim_cells(claim)
            for citation in claim.citations:
                yield row | _verdict_cells(citation) | {"citation_id": citation.citation_id}
            if not claim.citations:
                yield row | (_verdict_cells(claim.closest_source) if claim.closest_source else {})


def _claim_cells(claim: ClaimReport) -> dict[str, object]:
    return {
        "claim": claim.text,
        "claim_start": claim.start,
        "claim_end": claim.end,
        "suggested_source": claim.suggested_source,
    }


def _verdict_cells(verdict: Citation) -> dict[str, object]:
    return verdict.model_dump(mode="json", include=set(COLUMNS) - {"citation_id"}) | {
        "evidence": " … ".join(span.text for span in verdict.source_evidence),
        "page": next((span.page for span in verdict.source_evidence), None),
    }


def _write_csv(results: Results, file: IO[bytes]) -> None:
    # Excel needs the byte-order mark to read UTF-8.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for row in citation_rows(results):
        writer.writerow({column: _inert(cell) for column, cell in row.items()})
    text.detach()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def _write_parquet(results: Results, file: IO[bytes]) -> None:
    import pyarrow.parquet

    schema = pyarrow.schema(COLUMNS)
    rows = citation_rows(results)
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, _ROWS_PER_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def _write_gzip(results: Results, file: IO[bytes]) -> None:
    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as zipped:
        zipped.writelines(map(to_line, results))


EXPORTS: dict[str, Callable[[Results, IO[bytes]], None]] = {
    ".csv": _write_csv,
    ".parquet": _write_parquet,
    ".gz": _write_gzip,
}
