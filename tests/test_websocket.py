import asyncio
import gzip
import json

import aiohttp
import pytest

import screen
from screen.view.server import LONGEST_TEXT, MOST_OPEN_TURNS
from tests.support.cluster import run
from tests.support.speech import monologue
from tests.support.viewer import next_address, view_process, viewing

MESSAGES = [
    {"partial": "to Bost"},
    {"stream": "b", "word": 7, "final": []},
    {"final": "to Boston no Denver"},
    {"end_of_turn": True},
]


@pytest.fixture(scope="module")
def address():
    with viewing("--no-token", "--allow-origin", "https://app.example") as served:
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
    with viewing("--no-token", "--address", cluster.address) as attached:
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


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
async def test_everything_needs_a_token_and_a_programs_shows_nobodys_speech(http, host):
    with view_process("--host", host) as server:
        page, stream = next_address(server), next_address(server)
        (address, page_token), token = page.split("?token="), stream.split("?token=")[1]
        refused = ["", "stream", "watch?token=wrong", "decisions?position=0&token=é"]
        for path in [*refused, *(f"{path}?token={token}" for path in ("", "watch", "decisions", "play"))]:
            async with http.get(address + path) as answer:
                assert answer.status == 401
        async with (
            http.get(page) as answer,
            http.ws_connect(stream),
            http.ws_connect(f"{address}stream", headers={"Authorization": f"Bearer {token}"}),
            http.ws_connect(f"{address}watch?token={page_token}"),
        ):
            assert answer.status == 200


def test_the_printed_addresses_have_the_given_url_and_tokens():
    with view_process("--public-url", "https://screen.example/", "--token", "a", "--page-token", "b") as server:
        assert next_address(server) == "https://screen.example/?token=b"
        assert next_address(server) == "wss://screen.example/stream?token=a"


@pytest.mark.parametrize("options", [["--no-token", "--host", "0.0.0.0"], ["--token", "a", "--page-token", "a"]])
def test_options_that_would_leak_are_refused(options):
    assert run("view", "--port", 0, *options).returncode == 2


async def test_other_connections_are_answered_while_a_long_message_is(http, address):
    async with http.ws_connect(f"{address}stream") as long, http.ws_connect(f"{address}stream") as short:
        await long.send_json({"final": " ".join(monologue(100_000))})
        last_id = (await long.receive_json())["word"]["id"]

        async def read_on():
            nonlocal last_id
            async for message in long:
                last_id = message.json().get("word", {}).get("id", last_id)

        reading = asyncio.create_task(read_on())
        for _ in range(5):
            await short.send_json({"final": "um, hello", "end_of_turn": True})
            assert (await turn_of(short))[-1]["utterance"]["clean"] == "hello"
        reading.cancel()
    assert last_id < 50_000


async def test_a_message_past_the_limit_is_refused_and_the_connection_goes_on(http, address):
    async with http.ws_connect(f"{address}stream") as socket:
        await socket.send_json({"final": "a " * LONGEST_TEXT})
        await socket.send_json({"final": "fine", "end_of_turn": True})
        events = await turn_of(socket)
    assert events[0]["message"] == "a message has more than 1,000,000 characters, which is the limit"
    assert events[-1]["utterance"]["text"] == "fine"


async def test_a_connection_cannot_open_turns_without_end(http):
    with viewing("--no-token") as address:
        async with http.ws_connect(f"{address}stream") as socket:
            await socket.send_str("".join(json.dumps({"stream": n, "word": "a"}) for n in range(MOST_OPEN_TURNS + 1)))
            assert (await socket.receive()).data == aiohttp.WSCloseCode.POLICY_VIOLATION


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"word " * 50_001, "50,000 words"), (gzip.compress(b" " * 5_000_001), "5,000,000 characters")],
    ids=["words", "compressed"],
)
async def test_a_file_past_the_limits_is_not_played(http, address, content, cause):
    async with http.post(f"{address}play", data=content) as answer:
        assert (answer.status, await answer.text()) == (400, f"has more than {cause}, which is the limit")


def test_a_notebook_gets_the_figure_with_words_as_text():
    drawn = screen.analyze("the the <img/src=x> costs $5 or $6")._repr_html_()
    assert "<s>the</s>" in drawn
    assert "&lt;img/src=x&gt;" in drawn
    assert "<img" not in drawn
    assert "$5" not in drawn
