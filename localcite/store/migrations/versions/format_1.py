"""Format 1: the audit log, breakers and API keys."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "entries",
        _number(),
        sa.Column("id", sa.Text, nullable=False, index=True),
        sa.Column("time", sa.Text, nullable=False, index=True),
        sa.Column("kind", sa.Text, nullable=False, index=True),
        sa.Column("pipeline", sa.Text),
        sa.Column("trace_id", sa.Text),
        sa.Column("actor", sa.Text),
        sa.Column("decision", sa.Text),
        sa.Column("trust", sa.Double),
        sa.Column("queued", sa.Boolean, nullable=False, index=True),
        sa.Column("settles", sa.BigInteger, unique=True),
        sa.Column("facts", sa.Text, nullable=False),
        sa.Column("body_hash", sa.Text),
        sa.Column("previous", sa.Text, nullable=False),
        sa.Column("hash", sa.Text, nullable=False),
    )
    op.create_index("ix_entries_trace_id", "entries", ["trace_id"], postgresql_using="hash")
    head = op.create_table("head", _number(), sa.Column("hash", sa.Text, nullable=False))
    op.bulk_insert(head, [{"number": 0, "hash": "0" * 64}])
    op.create_table("bodies", _number(), sa.Column("text", sa.Text, nullable=False))
    op.create_table(
        "sources",
        sa.Column("hash", sa.Text, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "source_uses",
        _number(),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("hash", sa.Text, nullable=False, index=True),
        sa.Column("citations", sa.Integer, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
    )
    op.create_table(
        "breakers",
        sa.Column("pipeline", sa.Text, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
    )
    op.create_table(
        "api_keys",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("hash", sa.Text, nullable=False, unique=True),
        sa.Column("pipeline", sa.Text, nullable=False),
        sa.Column("can_submit", sa.Boolean, nullable=False),
        sa.Column("can_review", sa.Boolean, nullable=False),
        sa.Column("created", sa.Text, nullable=False),
        sa.Column("revoked", sa.Text),
    )
    if op.get_bind().dialect.name == "postgresql":
        # The planner's statistics would keep samples of the text after it is erased.
        for table in ("bodies", "sources"):
            op.execute(f"ALTER TABLE {table} ALTER COLUMN text SET STATISTICS 0")


def _number() -> sa.Column[int]:
    return sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False)
