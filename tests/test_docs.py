"""The manual's examples run, its commands exist, and its links lead somewhere."""

import json
import re
import shlex
import tomllib
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from localcite import Case, Settings
from localcite.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", ROOT / "models/README.md", *sorted(ROOT.glob("docs/*.md")))
}


def blocks(language, pages=PAGES):
    pattern = rf"```{language}\n(.*?)```"
    return [block for page in pages for block in re.findall(pattern, PAGES[page], re.DOTALL)]


def commands(language):
    text = "".join(blocks(language)).replace("\\\n", " ")
    return re.findall(
        r"^(?:\$ )?(?:localcite|python3 scripts/run\.py) ([^>\n]*)", text, re.MULTILINE
    )


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOCALCITE_STORE", str(tmp_path / "audit.db"))
    (tmp_path / "examples").symlink_to(ROOT / "examples")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks("python", [page])])
def test_python_examples_hold(page):
    names = {}
    for block in blocks("python", [page]):
        exec(block, names)
    for name, value in names.items():
        if name.startswith("test_"):
            value()


@pytest.mark.parametrize("line", commands("sh"))
def test_commands_take_the_options_shown(line):
    command, arguments = main, shlex.split(line, comments=True)
    while isinstance(command, click.Group):
        command = command.get_command(click.Context(main), arguments.pop(0))
    known = {name for parameter in command.params for name in parameter.opts}
    assert {word for word in arguments if word.startswith("--")} <= known


@pytest.mark.parametrize("line", commands("console"))
def test_console_examples_succeed(line):
    assert CliRunner().invoke(main, shlex.split(line)).exit_code == 0


def test_the_readme_shows_what_its_example_prints():
    [shown] = blocks("text", ["README.md"])
    printed = CliRunner().invoke(main, ["verify", "examples/leave.json"], env={"COLUMNS": "90"})
    assert printed.stdout.split() == shown.split()


def test_settings_and_records_are_valid():
    for block in blocks("toml"):
        written = tomllib.loads(block)
        assert Settings.load(**written).model_fields_set >= written.keys()
    records = [record for record in map(json.loads, blocks("json")) if "sources" in record]
    assert [Case.parse(record) for record in records]


def test_every_setting_is_documented():
    manual = " ".join(PAGES.values()).lower().replace("-", "_")
    assert [name for name in Settings.model_fields if name not in manual] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", PAGES[page], flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [each for each in targets if not ((ROOT / page).parent / each).exists()] == []
