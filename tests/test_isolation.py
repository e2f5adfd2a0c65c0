"""Nothing in one stream's input reaches another stream."""

import asyncio
import json

import aiohttp
import pytest

import screen
from tests.support.cluster import ROOT, Cluster, run
from tests.support.faulty_parts import UNLUCKY_LENGTH
from tests.support.viewer import viewing

FAULTY = ["--graph", "tests.support.faulty_parts:FAULTY"]
BAD = [
    {"stream": "ending", "final": "word " * UNLUCKY_LENGTH},
    {"stream": "raising", "final": "RAISE"},
    {"stream": "raising", "alternatives": [{"text": "a", "score": -1e20}]},
    {"stream": "garbled", "final": "GARBLE these words"},
    {"stream": "garbled", "final": "and these"},
]
FIRST, SECOND = {"stream": "good", "final": "um, the"}, {"stream": "good", "final": "the track"}


@pytest.fixture(scope="module")
def faulty():
    with Cluster(options=FAULTY) as cluster:
        asyncio.run(cluster.joined())
        yield cluster


def assert_only_the_bad_streams_failed(events, analyzer):
    session = analyzer.session()
    undisturbed = [event.to_dict() for event in (*session.take(FIRST), *session.take(SECOND), *session.end())]
    assert [event for event in events if event["stream"] == "good" and event["type"] != "topic"] == undisturbed
    assert {event["stream"] for event in events if event["type"] == "error"} == {"ending", "raising", "garbled"}


@pytest.mark.parametrize("on_the_graph", [False, True])
def test_in_the_commands(analyzer, faulty, on_the_graph):
    command = ["feed", "--live", "--address", faulty.address] if on_the_graph else ["stream", *FAULTY]
    done = run(*command, stdin="\n".join(map(json.dumps, [BAD[0], FIRST, *BAD[1:], SECOND])), cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, "")
    assert_only_the_bad_streams_failed(list(map(json.loads, done.stdout.splitlines())), analyzer)


@pytest.mark.parametrize("on_the_graph", [False, True])
async def test_in_the_websocket_and_the_page(analyzer, faulty, on_the_graph):
    ends = [{"stream": name, "end_of_turn": True} for name in ("ending", "good")]
    with viewing("--no-token", *(["--address", faulty.address] if on_the_graph else FAULTY)) as address:
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(f"{address}watch") as page,
            http.ws_connect(f"{address}stream") as socket,
        ):
            for message in [FIRST, *BAD, SECOND, *ends]:
                await socket.send_json(message)
            events = [await socket.receive_json()]
            while (events[-1]["type"], events[-1]["stream"]) != ("utterance", "good"):
                events.append(await socket.receive_json())
            while '"track"' not in await page.receive_str():
                pass
    assert_only_the_bad_streams_failed(list(map(without_topic, events)), analyzer)


def without_topic(event):
    """In process, `view` has a topic part."""
    event.get("utterance", {}).pop("topic", None)
    return event


async def test_a_live_tap_outlives_a_damaged_message(faulty):
    tap = faulty.start_tap("--module", "SLOT-FINDING")
    async with faulty.connect() as client:
        with pytest.raises(screen.StreamError, match="damaged"):
            await client.stream().push("GARBLE")
        await client.clean("fine")
    assert json.loads(tap.stdout.readline())["word"] == "fine"


async def test_a_session_ends_its_other_streams_before_it_raises(faulty):
    async with faulty.connect() as client:
        session = client.session()
        for message in (BAD[0], BAD[0] | {"stream": "also ending"}, SECOND):
            await session.take(message)
        with pytest.raises(screen.StreamError, match="'ending'"):
            await session.end()
        assert (await session.end())[-1].utterance.clean == "the track"


@pytest.mark.parametrize("name", ["x" * 2000, "half a pair \ud800"], ids=["long", "no unicode"])
async def test_a_name_that_the_wire_cannot_carry_harms_no_stream(faulty, name):
    async with faulty.connect() as client, asyncio.timeout(30):
        odd, usual = await asyncio.gather(client.stream(name).push("one"), client.stream().push("two"))
    assert (odd[0].stream, usual[0].word.text) == (name, "two")
