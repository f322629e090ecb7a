"""Invents small tables and JSON records, with true and false claims about them."""

import json
from random import Random

from localcite.judges.protocol import Relation

_NAMES = "Alder Birch Cedar Delta Ember Fjord Gale Harbor Indigo Juniper Kestrel Lumen".split()
_KINDS = "Model Package Branch Fund Product Tier Site Team".split()
_COLUMNS = (
    ("Annual fee", "${}", "{subject} costs {value} a year."),
    ("Weight", "{} kg", "{subject} weighs {value}."),
    ("Employees", "{}", "{subject} has {value} employees."),
    ("Revenue", "${} million", "{subject} brought in {value} in revenue."),
    ("Growth", "{}%", "{subject} grew by {value}."),
    ("Warranty", "{} months", "{subject} comes with a warranty of {value}."),
    ("Storage", "{} GB", "{subject} includes {value} of storage."),
    ("Delivery time", "{} days", "{subject} is delivered in {value}."),
)
_FEATURES = (
    "free parking", "wheelchair access", "phone support", "air conditioning", "home delivery",
    "online booking", "data export", "room service", "travel insurance", "overdraft protection",
)  # fmt: skip
_HAS = ("{} has {}.", "{} offers {}.", "{} comes with {}.")
_LACKS = ("{} has no {}.", "{} does not offer {}.", "{} lacks {}.")


def invent_record(random: Random) -> tuple[str, str, Relation]:
    """A source, a claim about it, and their relation."""
    return random.choice((_table, _table, _feature_list))(random)


def _table(random: Random) -> tuple[str, str, Relation]:
    kind, names = random.choice(_KINDS), random.sample(_NAMES, random.randint(2, 3))
    columns = random.sample(_COLUMNS, 2)
    values = iter(random.sample(range(2, 500), 2 * len(names)))
    rows = [
        {kind: name} | {header: form.format(next(values)) for header, form, _ in columns}
        for name in names
    ]
    lines = [" | ".join(cells) for cells in (list(rows[0]), *(row.values() for row in rows))]
    source = json.dumps(rows) if random.random() < 0.3 else "\n".join(lines)
    header, _, sentence = random.choice(columns)
    named, other = random.sample(rows, 2)
    quoted = random.choice((named, other))
    claim = sentence.format(subject=f"The {named[kind]} {kind.lower()}", value=quoted[header])
    return source, claim, Relation.SUPPORTED if quoted is named else Relation.CONTRADICTED


def _feature_list(random: Random) -> tuple[str, str, Relation]:
    name = f"{random.choice(_NAMES)} {random.choice(_KINDS)}"
    features = {
        key: random.choice((True, False) * 3 + (None,)) for key in random.sample(_FEATURES, 3)
    }
    fields = {key.title().replace(" ", ""): value for key, value in features.items()}
    feature, asserted = random.choice(list(features)), random.random() < 0.5
    claim = random.choice(_HAS if asserted else _LACKS).format(name, feature)
    outcomes = {None: Relation.ABSENT, asserted: Relation.SUPPORTED}
    relation = outcomes.get(features[feature], Relation.CONTRADICTED)
    return json.dumps({"name": name, "features": fields}), claim, relation
