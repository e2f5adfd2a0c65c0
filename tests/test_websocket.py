import json

import aiohttp
import pytest

import screen
from tests.support.cluster import run
from tests.support.viewer import viewing

MESSAGES = [
    {"partial": "to Bost"},
    {"stream": "b", "word": 7, "final": []},
    {"final": "to Boston no Denver"},
    {"end_of_turn": True},
]


@pytest.fixture(scope="module")
def address():
    with viewing("--allow-origin", "https://app.example") as served:
        yield served


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


async def turn_of(socket):
    events = [await socket.receive_json()]
    while events[-1]["type"] != "utterance":
        events.append(await socket.receive_json())
    return events


async def exchanged(http, address):
    async with http.ws_connect(f"{address}stream") as socket:
        for message in MESSAGES:
            await socket.send_json(message)
        return await turn_of(socket)


def printed(*options):
    return list(
        map(json.loads, run("stream", *options, stdin="\n".join(map(json.dumps, MESSAGES))).stdout.splitlines())
    )


async def test_it_speaks_the_json_of_the_stream_command(http, address):
    assert await exchanged(http, address) == printed("--topics", "clinc")


async def test_it_does_so_on_a_graph_too(http, cluster):
    with viewing("--address", cluster.address) as attached:
        assert await exchanged(http, attached) == printed()


async def test_two_connections_never_mix_though_their_streams_have_one_name(http, address):
    async with http.ws_connect(f"{address}stream") as one, http.ws_connect(f"{address}stream") as other:
        await one.send_json({"final": "to Boston"})
        await other.send_bytes(b"{}")
        await other.send_json({"final": "no to Denver", "end_of_turn": True})
        events = await turn_of(other)
    assert (events[0]["message"], events[-1]["utterance"]["text"]) == ("a message is text", "no to Denver")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "[x"}, 403),
        ({"Origin": "https://app.example"}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
    ],
)
async def test_other_sites_and_names_are_refused(http, address, headers, status):
    async with http.get(address, headers=headers) as answer:
        assert answer.status == status
    if status == 403:
        with pytest.raises(aiohttp.WSServerHandshakeError):
            await http.ws_connect(f"{address}watch", headers=headers)


async def test_beyond_loopback_everything_needs_the_token(http):
    with viewing("--host", "0.0.0.0") as given:
        address, token = given.split("?token=")
        for path in ("", "stream", "watch?token=wrong", "decisions?position=0&token=é"):
            async with http.get(address + path) as answer:
                assert answer.status == 401
        async with (
            http.get(given) as answer,
            http.ws_connect(f"{address}stream", headers={"Authorization": f"Bearer {token}"}),
        ):
            assert answer.status == 200


def test_a_notebook_gets_the_figure_with_words_as_text():
    drawn = screen.analyze("the the <img/src=x> costs $5 or $6")._repr_html_()
    assert "<s>the</s>" in drawn
    assert "&lt;img/src=x&gt;" in drawn
    assert "<img" not in drawn
    assert "$5" not in drawn
