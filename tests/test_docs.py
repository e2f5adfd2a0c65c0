"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

from screen_broker.security import DEFAULT_ADDRESS
from tests.support.cluster import PARTS, Cluster, run
from tests.support.manual import PAGES, assert_runs, blocks


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples(cluster, page, tmp_path):
    assert_runs("\n".join(blocks(page, "python")).replace(DEFAULT_ADDRESS, cluster.address), tmp_path)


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
