"""Alembic's entry point. It migrates inside the transaction that the store has opened."""

from alembic import context

from localcite.store.schema import FORMAT_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=FORMAT_TABLE)
context.run_migrations()
