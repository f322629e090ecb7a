"""The checks behind `localcite doctor`. None fetches a model or creates a store."""

import os
import platform
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from localcite.errors import LocalciteError
from localcite.judges.panel import Panel
from localcite.judges.screen.classifier import chosen_device
from localcite.judges.screen.onnx_runner import usable_cores
from localcite.settings import Settings
from localcite.weights import needed_pins


@dataclass(frozen=True)
class Check:
    ok: bool
    detail: str
    """With the fix, when it is not ok."""


def check_up(settings: Settings) -> Iterator[tuple[str, Check]]:
    yield "hardware", _guarded(lambda: _hardware(settings))
    models = _models(settings)
    yield "models", models
    if models.ok:
        panel = Panel(settings)
        yield (
            "precision",
            _guarded(lambda: Check(True, f"the screen runs in {panel.screen.precision}")),
        )
        yield "judge", _guarded(lambda: _judge(settings, panel))
    yield "store", _guarded(lambda: _store(settings))


def _guarded(check: Callable[[], Check]) -> Check:
    try:
        return check()
    except LocalciteError as error:
        return Check(False, str(error))


def _hardware(settings: Settings) -> Check:
    processor = f"{usable_cores()} {platform.machine()} cores"
    if chosen_device(settings) == "cpu":
        return Check(True, f"{processor}; no GPU in use")
    import torch

    return Check(True, f"{processor}; {torch.cuda.get_device_name()}")


def _models(settings: Settings) -> Check:
    pins = needed_pins(settings.multilingual)
    faulty = [pin.name for pin in pins if pin.faulty_files(pin.folder(settings.cache_dir))]
    if faulty:
        return Check(False, f"missing or changed: {', '.join(faulty)}; run `localcite models pull`")
    return Check(True, f"{len(pins)} pinned models match their checksums, in {settings.cache_dir}")


def _judge(settings: Settings, panel: Panel) -> Check:
    if not settings.judge:
        return Check(True, "none is set, so what the screen cannot decide is uncertain")
    from localcite.judges.generative import check_judge

    status = check_judge(settings, panel.screen)
    reach = "reachable" if status.reachable else "unreachable"
    return Check(status.usable, f"{settings.judge} is {reach}: {status.summary}")


def _store(settings: Settings) -> Check:
    from localcite.store import Store
    from localcite.store.database import default_path

    location = settings.store or str(default_path())
    if "://" not in location and not (path := Path(location).expanduser().absolute()).exists():
        parent = next(folder for folder in path.parents if folder.exists())
        if parent.is_dir() and os.access(parent, os.W_OK):
            return Check(True, f"none yet; it will be made at {path}")
        return Check(False, f"{path} cannot be made; set `store` to a place that you can write to")
    with Store.open(settings, create=False) as store:
        problems = store.verify()
    if problems:
        return Check(False, f"{problems[0]}; see `localcite audit verify`, and restore a backup")
    return Check(True, "it opens, and its audit log is intact")
