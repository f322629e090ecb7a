"""Builds the folder that carries localcite across an air gap."""

import csv
import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from localcite.deployment import install
from localcite.deployment.target import Target
from localcite.deployment.wheels import describe, download, own_wheel, requirements
from localcite.errors import InputError
from localcite.judges.screen.model import ScreenModel
from localcite.settings.screen import ScreenSettings
from localcite.weights import checksum_of, locate, needed_pins, staged

Component = tuple[str, str, str]
"""A name, a version and a licence."""


def build_bundle(
    output: Path,
    target: Target,
    extras: Sequence[str],
    vllm: bool,
    weights: Sequence[str],
    settings: ScreenSettings,
) -> None:
    if output.exists():
        raise InputError(f"{output} exists already; name a new folder")
    with staged(output.absolute()) as bundle:
        wheels = bundle / "wheels"
        wheels.mkdir()
        own = own_wheel(wheels)
        wanted = [line for extra in (None, *extras) for line in requirements(own, extra)]
        models = list(copy_models(bundle, weights, settings))
        download(wanted, target, wheels, bundle / "localcite.txt")
        with (bundle / "localcite.txt").open("a") as lock:
            print("==".join(describe(own)[:2]), file=lock)
        if vllm:
            download(requirements(own, "vllm"), target, wheels, bundle / "vllm.txt")
        seal(bundle, target, [*models, *map(describe, sorted(wheels.iterdir()))])


def copy_models(
    bundle: Path, weights: Sequence[str], settings: ScreenSettings
) -> Iterator[Component]:
    screen = ScreenModel.named(settings.screen, settings.cache_dir)
    for pin in needed_pins(settings.multilingual or screen.multilingual):
        folder = pin.fetch(settings.cache_dir)
        if pin.faulty_files(folder):
            raise InputError(f"{pin.name} fails its checksum; run `localcite models pull`")
        shutil.copytree(folder, pin.folder(bundle / install.CACHE))
        yield pin.name, pin.revision, pin.licence
    for name in dict.fromkeys([*weights, *filter(None, [settings.screen])]):
        folder = locate(name)
        shutil.copytree(folder, bundle / install.WEIGHTS / Path(name).resolve().name)
        yield name, folder.name, _stated_licence(folder)


def seal(bundle: Path, target: Target, components: Sequence[Component]) -> None:
    """Add the installer, the list of components, and a checksum of every file."""
    shutil.copy(install.__file__, bundle / "install.py")
    (bundle / install.TARGET).write_text(json.dumps(vars(target)))
    with (bundle / "components.csv").open("w", newline="", encoding="utf-8") as listing:
        csv.writer(listing).writerows([("name", "version", "licence"), *components])
    files = sorted(path for path in bundle.rglob("*") if path.is_file())
    lines = [f"{checksum_of([path])}  {path.relative_to(bundle).as_posix()}\n" for path in files]
    (bundle / install.CHECKSUMS).write_text("".join(lines), encoding="utf-8")


def _stated_licence(folder: Path) -> str:
    card = folder / "README.md"
    lines = card.read_text(encoding="utf-8").splitlines() if card.is_file() else []
    stated = (line.partition(":")[2].strip() for line in lines if line.startswith("license:"))
    return next(stated, "not stated; see the model's page")
