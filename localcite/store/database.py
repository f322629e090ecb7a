"""Connections and transactions: all that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import sqlalchemy as sa
from platformdirs import user_data_path

from localcite.errors import InputError
from localcite.store import schema
from localcite.store.errors import StoreError

WAIT_SECONDS = 60
_ADVISORY_LOCK = int.from_bytes(b"loclcite")
# Alembic keeps global state, and closing a new file would drop another thread's lock on it.
_OPENING = threading.Lock()


def default_path() -> Path:
    return user_data_path("localcite") / "audit.db"


class Database:
    """Writers take turns, across threads and processes. A reader sees one snapshot."""

    def __init__(self, location: str | None, *, create: bool) -> None:
        url = _parse(location or str(default_path()))
        self._sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database if self._sqlite else url.set(query={}))
        """The path, or the URL without its password."""
        self._start_process()
        with _OPENING, self._explained():
            if self._sqlite:
                _prepare_file(Path(self.name), create)
            self._engine = _engine(url)
            try:
                self._migrate(create)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._engine.dispose()

    def reading(self) -> AbstractContextManager[sa.Connection]:
        if self._sqlite:
            return self._transaction("BEGIN", write=False)
        return self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ", write=False)

    def writing(self) -> AbstractContextManager[sa.Connection]:
        """All or nothing, and durable once it ends. Transactions opened inside it join it."""
        if self._sqlite:
            return self._transaction("BEGIN IMMEDIATE", write=True)
        return self._transaction(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on;"
            f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s';"
            # A writer that hangs, or whose machine vanishes, must not hold up the others for good.
            f"SET LOCAL idle_in_transaction_session_timeout = '{WAIT_SECONDS}s';"
            f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})",
            write=True,
        )

    def scrub(self) -> None:
        """Rewrite the files, so that deleted text is gone from their bytes."""
        with self._explained(), self._engine.connect() as connection:
            finished = (_scrub_sqlite if self._sqlite else _scrub_postgresql)(connection)
        if not finished:
            raise StoreError(
                f"store {self.name}: the text is deleted but the files could not be rewritten; "
                "prune again as the owner, when nobody else is reading"
            )

    def _start_process(self) -> None:
        self._process = os.getpid()
        self._thread = threading.local()
        # SQLite's own waiting polls, which is slow and unfair between threads.
        self._turn = threading.Lock()

    @contextmanager
    def _transaction(self, begin: str, *, write: bool) -> Iterator[sa.Connection]:
        if self._process != os.getpid():
            self._engine.dispose(close=False)
            self._start_process()
        if joined := getattr(self._thread, "connection", None):
            yield joined
            return
        turn = self._turn if write else nullcontext()
        with turn, self._explained(), self._engine.connect() as connection:
            connection.exec_driver_sql(begin)
            self._thread.connection = connection
            try:
                yield connection
                connection.exec_driver_sql("COMMIT")
            finally:
                self._thread.connection = None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError:
            raise InputError("a name or id is not valid text") from None
        except (sa.exc.SQLAlchemyError, sqlite3.Error, OSError) as error:
            # Later lines can quote the statement or the row.
            cause = str(getattr(error, "orig", None) or error).partition("\n")[0]
            raise StoreError(f"store {self.name}: {cause}") from None

    def _format(self) -> str | None:
        with self.reading() as connection:
            if not sa.inspect(connection).has_table(schema.FORMAT_TABLE):
                return None
            return connection.exec_driver_sql(f"SELECT * FROM {schema.FORMAT_TABLE}").scalar()

    def _migrate(self, create: bool) -> None:
        found = self._format()
        if found == schema.FORMAT:
            return
        if found is None and not create:
            raise StoreError(f"store {self.name}: it holds no audit log")

        from alembic import command, config, util

        with self.writing() as connection:
            setup = config.Config(attributes={"connection": connection})
            setup.set_main_option("script_location", "localcite.store:migrations")
            try:
                command.upgrade(setup, schema.FORMAT)
            except util.CommandError:
                raise StoreError(
                    f"store {self.name}: its format is {found}, and this localcite reads up to "
                    f"{schema.FORMAT}; upgrade localcite"
                ) from None


def _scrub_sqlite(connection: sa.Connection) -> bool:
    connection.exec_driver_sql("VACUUM")
    busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
    return not busy


def _scrub_postgresql(connection: sa.Connection) -> bool:
    run = connection.exec_driver_sql
    # A rewrite copies the deleted rows too while any older transaction could still see them.
    now = f"'{run('SELECT pg_current_xact_id()').scalar()}'::xid8"
    older_ones_live = (
        f"SELECT pg_snapshot_xmin(pg_current_snapshot()) <= {now} OR EXISTS ("
        "SELECT FROM pg_stat_activity WHERE datname = current_database() "
        f"AND age(backend_xmin) >= age({now}::xid))"
    )
    deadline = time.monotonic() + WAIT_SECONDS
    while run(older_ones_live).scalar():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    files = "SELECT pg_relation_filenode('bodies'), pg_relation_filenode('sources')"
    before = run(files).one()
    run("VACUUM FULL bodies, sources")  # For anyone but the tables' owner, this only warns.
    return set(before).isdisjoint(run(files).one())


def _parse(location: str) -> sa.URL:
    if "://" in location:
        try:
            url = sa.make_url(location)
        except (sa.exc.ArgumentError, ValueError):
            raise InputError("setting store: not a valid database URL") from None
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() != "sqlite" or not url.database:
            raise InputError("setting store: give a file path or a postgresql:// URL")
        location = url.database
    if location == ":memory:":
        raise InputError("setting store: an audit log cannot be kept in memory; give a file path")
    return sa.URL.create("sqlite", database=str(Path(location).expanduser().absolute()))


def _prepare_file(path: Path, create: bool) -> None:
    """Make a new file private before SQLite writes to it; its side files take the same mode."""
    if not path.exists():
        if not create:
            raise StoreError(f"store {path}: no such file; name the store with --store")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    elif create and path.is_file() and not path.stat().st_size:
        path.chmod(0o600)


def _engine(url: sa.URL) -> sa.Engine:
    # The drivers begin nothing by themselves, so that each transaction can say how it locks.
    common = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True}
    if url.get_backend_name() == "sqlite":
        engine = sa.create_engine(url, connect_args={"timeout": WAIT_SECONDS}, **common)
        sa.event.listen(engine, "connect", _configure_sqlite)
        return engine
    try:
        url = url.set(query={"connect_timeout": "10", "client_encoding": "utf8", **url.query})
        return sa.create_engine(url, pool_pre_ping=True, **common)
    except ImportError:
        raise StoreError("PostgreSQL needs a driver: pip install '.[postgres]'") from None


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.text_factory = lambda data: data.decode(errors="replace")
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # Switching a new file to WAL does not wait for other processes as writes do.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")
