import os
import pwd
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from localcite.store import Store


def _postgres_programs():
    # Debian keeps the server's programs off PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or (debian and debian[-1])):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    return Path(initdb).resolve().parent


@pytest.fixture(scope="session")
def postgres():
    """The socket folder of a private server."""
    programs = _postgres_programs()
    with tempfile.TemporaryDirectory(prefix="localcite-pg-") as folder:
        owner = {}
        if os.geteuid() == 0:  # The server refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL, **owner)

        run("initdb", "--username=localcite", "--auth=trust", "--encoding=UTF8", "--no-sync")
        options = f"-c listen_addresses= -c unix_socket_directories={folder}"
        run("pg_ctl", "start", "--wait", f"--log={folder}/log", f"--options={options}")
        yield folder
        run("pg_ctl", "stop", "--wait", "--mode=immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "audit.db")
    import psycopg

    folder, schema = request.getfixturevalue("postgres"), f"test_{uuid.uuid4().hex}"
    with psycopg.connect(host=folder, user="localcite", dbname="postgres") as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
    return f"postgresql://localcite@/postgres?host={folder}&options=-csearch_path%3D{schema}"


@pytest.fixture
def store(location):
    with Store.open(location) as store:
        yield store


@pytest.fixture
def sql(store):
    """Runs a statement behind the store's back."""

    def run(statement):
        with store.database.writing() as connection:
            result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None

    return run


@pytest.fixture
def stored_bytes(request, store, location):
    """Everything in the files that hold the store's tables."""

    def read():
        if "://" not in location:
            return b"".join(
                # Closing the file in this process would drop SQLite's locks on it.
                subprocess.check_output(["cat", path])
                for path in Path(location).parent.glob("audit.db*")
            )
        request.getfixturevalue("sql")("CHECKPOINT")
        files = Path(request.getfixturevalue("postgres"), "data/base").glob("*/*")
        return b"".join(path.read_bytes() for path in files)

    return read
