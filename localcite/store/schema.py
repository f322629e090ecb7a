"""The tables. Changing one needs a migration, and a new `FORMAT`."""

import sqlalchemy as sa

FORMAT = "1"
FORMAT_TABLE = "localcite_format"


class AnyText(sa.TypeDecorator[str]):
    """Text that may hold NUL, which PostgreSQL refuses."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\x01", "\x01b").replace("\x00", "\x01a")

    def process_result_value(self, value: object, dialect: sa.Dialect) -> str | None:
        if value is None:
            return None
        return str(value).replace("\x01a", "\x00").replace("\x01b", "\x01")


metadata = sa.MetaData()

# The chain. Rows are only ever added, and hold none of an answer's or a source's text.
entries = sa.Table(
    "entries",
    metadata,
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("id", sa.Text, nullable=False, index=True),
    sa.Column("time", sa.Text, nullable=False, index=True),
    sa.Column("kind", sa.Text, nullable=False, index=True),
    sa.Column("pipeline", AnyText),
    sa.Column("trace_id", AnyText),
    sa.Column("actor", AnyText),
    sa.Column("decision", sa.Text),
    sa.Column("trust", sa.Double),
    sa.Column("queued", sa.Boolean, nullable=False, index=True),
    sa.Column("settles", sa.BigInteger, unique=True),
    sa.Column("facts", sa.Text, nullable=False),
    sa.Column("body_hash", sa.Text),
    sa.Column("previous", sa.Text, nullable=False),
    sa.Column("hash", sa.Text, nullable=False),
    # A trace id can be longer than a PostgreSQL B-tree key.
    sa.Index("ix_entries_trace_id", "trace_id", postgresql_using="hash"),
)

# One row: the newest entry, so that cutting off the end of the chain shows.
head = sa.Table(
    "head",
    metadata,
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("hash", sa.Text, nullable=False),
)

# All the text is in these two tables, which are what pruning erases.
bodies = sa.Table(
    "bodies",
    metadata,
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("text", AnyText, nullable=False),
)
sources = sa.Table(
    "sources",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("text", AnyText, nullable=False),
)

source_uses = sa.Table(
    "source_uses",
    metadata,
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("hash", sa.Text, nullable=False, index=True),
    sa.Column("citations", sa.Integer, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),
)

breakers = sa.Table(
    "breakers",
    metadata,
    sa.Column("pipeline", AnyText, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),
)

api_keys = sa.Table(
    "api_keys",
    metadata,
    sa.Column("name", AnyText, primary_key=True),
    sa.Column("hash", sa.Text, nullable=False, unique=True),
    sa.Column("pipeline", AnyText, nullable=False),
    sa.Column("can_submit", sa.Boolean, nullable=False),
    sa.Column("can_review", sa.Boolean, nullable=False),
    sa.Column("created", sa.Text, nullable=False),
    sa.Column("revoked", sa.Text),
)
