"""Forks writers that share a store, and prints the id of each entry once it is acknowledged."""

import os
import signal
import sys
import traceback

import alembic.command  # noqa: F401  (Loaded before forking, so that the writers start together.)
import sqlalchemy as sa

from localcite.store import Store
from tests.store.samples import held


def write(location, name, count, dies_after):
    """`dies_after` is the number of statements into its last entry at which it is killed."""
    with Store.open(location) as store:
        for number in range(count):
            entry = store.record(*held(f"{name}-{number}", source=f"Source {number}."))
            os.write(1, f"{entry.id}\n".encode())
        if dies_after:
            statements = iter(range(dies_after - 1))

            @sa.event.listens_for(sa.Engine, "after_cursor_execute")
            def die(*_arguments):
                if next(statements, None) is None:
                    os.kill(os.getpid(), signal.SIGKILL)

            # Larger than SQLite's page cache, so that part of it reaches the disk uncommitted.
            store.record(*held(f"{name}-killed", source=f"{name} " * 1_500_000))


def main(location, count, deaths):
    children = []
    for name, dies_after in enumerate(deaths):
        if child := os.fork():
            children.append(child)
            continue
        try:
            write(location, name, count, dies_after)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    print(*(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), [int(each) for each in sys.argv[3:]])
