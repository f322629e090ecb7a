"""Runs a localcite command from this checkout, setting up what it needs first.

python3 scripts/run.py verify examples/leave.json
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str = "") -> None:
    """Make .venv and install the project into it, unless that is done and current."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("localcite needs Python 3.11 or later.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    installed = ENVIRONMENT / f".installed-{wanted[:12]}-{extra}"
    if installed.exists() or installed.with_name(f".installed-{wanted[:12]}-dev").exists():
        return
    print(f"Installing into {ENVIRONMENT}; this takes a few minutes, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    project = f"{ROOT}[{extra}]" if extra else str(ROOT)
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable"]
    if subprocess.call([*install, project], stdout=sys.stderr):
        sys.exit("The installation failed, as pip says above.")
    installed.touch()


if __name__ == "__main__":
    set_up()
    sys.exit(subprocess.call([str(PYTHON), "-m", "localcite", *sys.argv[1:]]))
