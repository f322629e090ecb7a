"""Finds the files of an in-process judge."""

import contextlib
from pathlib import Path

import httpx2
from huggingface_hub import snapshot_download

from localcite.errors import ModelError
from localcite.weights import checksum_of

# No code and no pickles.
_WANTED = ["*.json", "*.jinja", "merges.txt", "tokenizer.model", "model*.safetensors"]


def model_folder(name: str) -> Path:
    """A folder as it is; a name from the Hugging Face cache, fetched only if it is not there."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    with contextlib.suppress(OSError, ValueError):
        return Path(snapshot_download(name, allow_patterns=_WANTED, local_files_only=True))
    try:
        return Path(snapshot_download(name, allow_patterns=_WANTED))
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise ModelError(
            f"the judge {name} is not a folder and cannot be fetched ({type(error).__name__}); "
            "give a folder, or judge_url for a model on a server"
        ) from None


def checksum(folder: Path) -> str:
    return checksum_of(sorted({path for pattern in _WANTED for path in folder.glob(pattern)}))
