"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from screen.cli import main
from screen_broker.security import DEFAULT_ADDRESS
from tests.support.cluster import PARTS, Cluster, run
from tests.support.manual import PAGES, assert_runs, blocks


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples(cluster, page, tmp_path):
    assert_runs("\n".join(blocks(page, "python")).replace(DEFAULT_ADDRESS, cluster.address), tmp_path)


def test_getting_started_prints_what_it_shows(cluster, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "SCREEN_ADDRESS": cluster.address}
    steps = "".join(blocks("getting-started.md", "console")).split("$ ")[1:]
    assert steps
    for command, _, shown in (step.partition("\n") for step in steps):
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert (done.stdout.strip(), done.stderr) == (shown.strip(), "")


def test_the_readme_shows_the_figure():
    (sentence,) = re.findall(r'analyze --text "(.*)"', blocks(PAGES[0], "sh")[0])
    assert run("analyze", "--to", "figure", "--text", sentence).stdout.strip() == blocks(PAGES[0], "text")[0].strip()


def test_every_command_line_has_only_options_that_exist():
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in re.findall(r"screen-slu (.*)", block)]
    assert len(lines) > 20
    for line in lines:
        command, arguments = main, shlex.split(line.partition(" < ")[0], comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), arguments.pop(0))
        command.make_context(line, arguments)


def test_the_live_messages_are_valid():
    events = run("stream", stdin="".join(blocks("formats.md", "json"))).stdout
    assert '"type":"error"' not in events
    assert '"clean":"a flight to Denver' in events


async def test_a_module_of_ones_own_runs_as_a_worker(tmp_path, monkeypatch):
    (tmp_path / "glossary.py").write_text(blocks("extending.md", "python")[0])
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Cluster(parts=["glossary", *PARTS], options=["--graph", "glossary:GRAPH"]) as cluster:
        await cluster.joined()
        tap = cluster.start_tap("--part", "glossary")
        async with cluster.connect() as client:
            stream = client.stream()
            await stream.update("um, to dortmond " + "and on " * 70, final=True)
            cluster.workers["glossary"].kill()
            cluster.start_worker("glossary")
            assert "to Dortmund" in (await stream.end())[-1].utterance.clean
        assert "Dortmund" in tap.stdout.readline()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / (path or page.name)).read_text("utf-8", "replace")
        headings = [
            re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in re.findall(r"^#+ (.*)", text, re.M)
        ]
        assert not heading or heading in headings, (path, heading)
