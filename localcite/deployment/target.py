"""The Python and platform that a bundle is for."""

import re
import sys
from dataclasses import dataclass

from localcite.errors import InputError

THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def _linux(machine: str) -> tuple[str, list[str]]:
    """glibc 2.34 is that of RHEL 9, and older than those of Debian 12 and Ubuntu 22.04."""
    tags = [f"manylinux_2_{minor}_{machine}" for minor in range(34, 4, -1)]
    return f"{machine}-manylinux_2_34", [*tags, f"manylinux2014_{machine}"]


PLATFORMS = {
    "linux-x86_64": _linux("x86_64"),
    "linux-aarch64": _linux("aarch64"),
    "windows-x86_64": ("x86_64-pc-windows-msvc", ["win_amd64"]),
}
"""For each platform, uv's name for it and the wheel tags that run on it."""


@dataclass(frozen=True)
class Target:
    python: str
    platform: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", self.python):
            raise InputError(f"--python must be 3.11 or later, such as 3.12, not {self.python!r}")

    @property
    def uv_options(self) -> list[str]:
        return ["--python-version", self.python, "--python-platform", PLATFORMS[self.platform][0]]

    @property
    def pip_options(self) -> list[str]:
        tags = (f"--platform={tag}" for tag in PLATFORMS[self.platform][1])
        return ["--python-version", self.python, *tags]
