"""Gathers the wheels for a target, and reads their licences."""

import ast
import email
import re
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from email.message import Message
from importlib.metadata import distribution, distributions
from importlib.util import find_spec
from pathlib import Path

from localcite.deployment.target import Target
from localcite.errors import InputError, LocalciteError
from localcite.shipped import CHECKOUT

_LONGEST_LICENCE_NAME = 100
_INSTALLERS_OWN = {"INSTALLER", "REQUESTED", "direct_url.json", "RECORD"}


def own_wheel(folder: Path) -> Path:
    """localcite's wheel: built from the checkout, or packed again from the installed files."""
    if CHECKOUT:
        _run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, CHECKOUT)
        return next(folder.glob("localcite-*.whl"))
    installed = distribution("localcite")
    wheel = folder / f"localcite-{installed.version}-py3-none-any.whl"
    files = [
        file
        for file in installed.files or ()
        if file.parts[0] != ".." and file.suffix != ".pyc" and file.name not in _INSTALLERS_OWN
    ]
    record = [
        f"{file},{file.hash.mode}={file.hash.value},{file.size}" for file in files if file.hash
    ]
    record_name = f"localcite-{installed.version}.dist-info/RECORD"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file.locate(), str(file))
        archive.writestr(record_name, "\n".join([*record, f"{record_name},,"]))
    return wheel


def requirements(wheel: Path, extra: str | None) -> list[str]:
    """What a wheel itself needs, or what one of its extras adds."""
    metadata = _metadata(wheel)
    known = metadata.get_all("Provides-Extra", [])
    if extra and extra not in known:
        raise InputError(f"no extra is named {extra!r}; there are {', '.join(known)}")
    lines = metadata.get_all("Requires-Dist", [])
    listed = [(line, re.search(r"; extra == '(.+)'$", line)) for line in lines]
    return [
        line[: found.start()] if found else line
        for line, found in listed
        if (found[1] if found else None) == extra
    ]


def download(wanted: Sequence[str], target: Target, folder: Path, lock: Path) -> None:
    """Resolve with uv, since pip reads markers for this machine and not for the target."""
    if not find_spec("uv"):
        raise InputError("a bundle needs the `bundle` extra: pip install uv")
    # uv keeps the versions that it finds in the lock where it can: those tried on this machine.
    lock.write_text("".join(f"{each.name}=={each.version}\n" for each in distributions()))
    resolve = ["uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate"]
    resolve += [f"--constraints={file}" for file in _pip_constraints()]
    _run(*resolve, "--only-binary=:all:", *target.uv_options, "-o", lock, given="\n".join(wanted))
    fetch = ["pip", "download", "--no-deps", "--only-binary=:all:"]
    _run(*fetch, *target.pip_options, "--dest", folder, "--requirement", lock)


def describe(wheel: Path) -> tuple[str, str, str]:
    """A wheel's name, version and licence."""
    metadata = _metadata(wheel)
    classified = [
        entry.rpartition(" :: ")[2]
        for entry in metadata.get_all("Classifier", [])
        if entry.startswith("License ::")
    ]
    stated = " ".join(str(metadata.get("License", "")).split())[:_LONGEST_LICENCE_NAME]
    licence = metadata["License-Expression"] or "; ".join(classified) or stated
    return metadata["Name"], metadata["Version"], licence or "see the wheel's licence files"


def _pip_constraints() -> list[str]:
    """The constraint files that pip is set to obey, which uv would not know of."""
    command = [sys.executable, "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    values = re.findall(r"^(?:global|download|:env:)\.constraint=(.+)$", listed, re.MULTILINE)
    return [file for value in values for file in ast.literal_eval(value).split()]


def _metadata(wheel: Path) -> Message:
    with zipfile.ZipFile(wheel) as archive:
        name = next(x for x in archive.namelist() if re.fullmatch(r"[^/]+-info/METADATA", x))
        return email.message_from_bytes(archive.read(name))


def _run(*command: str | Path, given: str = "") -> None:
    done = subprocess.run(
        [sys.executable, "-m", *command], input=given, text=True, stdout=sys.__stderr__, check=False
    )
    if done.returncode:
        raise LocalciteError(f"{command[0]} failed, as it says above; the bundle was not built")
