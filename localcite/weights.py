"""Finds model weights on this machine, fetching them the first time."""

import contextlib
import functools
import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from localcite.errors import ModelError
from localcite.shipped import MODELS

# No code and no pickles.
_MODEL_FILES = ("*.json", "*.safetensors", "*.model", "*.txt", "*.jinja")


@dataclass(frozen=True)
class Pin:
    """One revision of a public model, with the SHA-256 of each file."""

    name: str
    revision: str
    licence: str
    files: dict[str, str]

    @property
    def checksum(self) -> str:
        return self.files["model.safetensors"]

    def folder(self, cache_dir: Path) -> Path:
        return cache_dir / "models" / f"{self.name.replace('/', '--')}-{self.revision[:12]}"

    def faulty_files(self, folder: Path) -> list[str]:
        """The files that are missing from the folder, or differ from the pinned ones."""
        return [
            name
            for name, expected in self.files.items()
            if not (folder / name).is_file() or checksum_of([folder / name]) != expected
        ]

    def fetch(self, cache_dir: Path) -> Path:
        """The model's folder. Touches the network only if it is not there yet."""
        folder = self.folder(cache_dir)
        if not folder.is_dir():
            with staged(folder) as staging:
                self._download(staging)
                if faulty := self.faulty_files(staging):
                    raise ModelError(f"{self.name}: {faulty[0]} fails its checksum; try again")
        return folder

    def _download(self, folder: Path) -> None:
        from huggingface_hub import hf_hub_download

        print(f"Fetching {self.name}, once.", file=sys.stderr)
        try:
            for name in self.files:
                hf_hub_download(self.name, name, revision=self.revision, local_dir=folder)
        except Exception as error:  # The hub passes on its HTTP client's errors as they are.
            raise ModelError(
                f"cannot fetch {self.name} ({type(error).__name__}). Connect and try again, or "
                "install from a bundle made with `localcite bundle` on a connected machine"
            ) from error
        shutil.rmtree(folder / ".cache", ignore_errors=True)


@functools.cache
def manifest() -> dict[str, Pin]:
    """The pinned models, by role."""
    entries = json.loads((MODELS / "manifest.json").read_bytes())
    return {role: Pin(**entry) for role, entry in entries.items()}


def needed_pins(multilingual: bool) -> list[Pin]:
    return [pin for role, pin in manifest().items() if multilingual or role != "multilingual"]


def locate(name: str) -> Path:
    """The folder of a model that the user names: a path, or a Hugging Face repository."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    from huggingface_hub import snapshot_download

    fetch = functools.partial(
        snapshot_download, name, allow_patterns=[*_MODEL_FILES, "README.md"], ignore_patterns="*/*"
    )
    with contextlib.suppress(OSError, ValueError):
        if any((folder := Path(fetch(local_files_only=True))).glob("*.safetensors")):
            return folder
    try:
        return Path(fetch())
    except Exception as error:  # The hub passes on its HTTP client's errors as they are.
        raise ModelError(
            f"{name} is not a folder, and cannot be fetched ({type(error).__name__})"
        ) from error


def model_checksum(folder: Path) -> str:
    return checksum_of(sorted(path for pattern in _MODEL_FILES for path in folder.glob(pattern)))


def checksum_of(files: Iterable[Path]) -> str:
    """The SHA-256 of the files' bytes, one after another."""
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()


@contextlib.contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder that becomes `folder` only once whole, so a killed run leaves no trap."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch:
            staging = Path(scratch, folder.name)
            staging.mkdir()
            yield staging
            staging.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # Else another process finished first.
            raise ModelError(f"cannot write {folder}: {error}") from error
