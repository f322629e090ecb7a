"""Records whose citations are settled without a model, so that a batch of them is quick."""

import json


def record(number):
    return {"id": f"r{number}", "answer": f"Staff get {number} days of leave [7].", "sources": {}}


def write_records(path, records):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def without_times(reports):
    return [
        {**each, "provenance": {**each.get("provenance", {}), "seconds": 0}} for each in reports
    ]
