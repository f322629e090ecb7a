"""Installs the bundle that this file is in, with no network: python install.py DESTINATION

It runs before localcite is installed, so it uses the standard library alone.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

CHECKSUMS = "SHA256SUMS"
TARGET = "target.json"
CACHE = "localcite-cache"
WEIGHTS = "weights"


def install(bundle: Path, destination: Path) -> Path:
    """Gives the folder of the installed commands."""
    if damaged := damaged_files(bundle):
        sys.exit(f"{damaged[0]} is missing, changed or unlisted; copy the bundle again.")
    wanted = json.loads((bundle / TARGET).read_bytes())["python"]
    if wanted != f"{sys.version_info.major}.{sys.version_info.minor}":
        sys.exit(f"This bundle is for Python {wanted}; run this file with that version.")
    commands = _environment(bundle, bundle / "localcite.txt", destination)
    if (bundle / "vllm.txt").exists():
        _environment(bundle, bundle / "vllm.txt", destination / "vllm")
    for folder in (CACHE, WEIGHTS):
        if (bundle / folder).is_dir():
            shutil.copytree(bundle / folder, destination / folder, dirs_exist_ok=True)
    return commands


def damaged_files(bundle: Path) -> list[str]:
    lines = (bundle / CHECKSUMS).read_text(encoding="utf-8").splitlines()
    listed = {name: digest for digest, name in (line.split("  ", 1) for line in lines)}
    present = {}
    for path in bundle.rglob("*"):
        name = path.relative_to(bundle).as_posix()
        # A note left beside the installer is harmless; a stray wheel or weight is not.
        if path.is_file() and (name in listed or "/" in name or name == "vllm.txt"):
            with path.open("rb") as stream:
                present[name] = hashlib.file_digest(stream, "sha256").hexdigest()
    return sorted(name for name in listed | present if listed.get(name) != present.get(name))


def _environment(bundle: Path, lock: Path, folder: Path) -> Path:
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    commands = folder / ("Scripts" if os.name == "nt" else "bin")
    options = ["--quiet", "--no-index", "--no-deps", "--disable-pip-version-check"]
    sources = ["--find-links", str(bundle / "wheels"), "--requirement", str(lock)]
    pip = [str(commands / "python"), "-m", "pip", "--isolated", "install"]
    # Without the machine's pip settings, nothing but the bundle can supply a package.
    alone = os.environ | {"PIP_CONFIG_FILE": os.devnull}
    if subprocess.run([*pip, *options, *sources], env=alone, check=False).returncode:
        sys.exit("pip failed, as it says above.")
    return commands


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python install.py DESTINATION")
    installed = install(Path(__file__).parent, Path(sys.argv[1]).absolute())
    print(f"Installed. Check it with: {installed / 'localcite'} doctor")
