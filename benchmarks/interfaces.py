"""Times the other things that users call, on a small input and a large one. Needs the extra `view`, and GNU time."""

import asyncio
import json
import tempfile
import time
from pathlib import Path

import aiohttp

import screen
from benchmarks.timing import percentiles, process, seconds
from screen.adapters.engine import Engine
from screen.adapters.turn import Speaker, TurnCleaner
from tests.support.cluster import COMMAND, Cluster
from tests.support.speech import monologue
from tests.support.viewer import viewing

SIZES = (10, 10_000)


def sentences(words):
    return [" ".join(words[start : start + 10]) for start in range(0, len(words), 10)]


def recorded(folder, text):
    log = folder / f"{text.stat().st_size}.log"
    with Cluster() as cluster:
        asyncio.run(cluster.joined())
        tap = cluster.start_tap("--record", log)
        process([*COMMAND, "feed", text, "--address", cluster.address])
        time.sleep(1)
        tap.terminate()
        tap.wait()
    return log


def commands(folder, words):
    (text := folder / "text.txt").write_text("\n".join(sentences(words)))
    (pushes := folder / "pushes.jsonl").write_text("\n".join(json.dumps({"word": word}) for word in words))
    log = recorded(folder, text)
    return {
        "`analyze --to figure`": process([*COMMAND, "analyze", text, "--to", "figure"]),
        "`analyze --topics clinc`": process([*COMMAND, "analyze", text, "--topics", "clinc"]),
        "`stream`, a word a message": process([*COMMAND, "stream"], pushes),
        "`filter classify`": process([*COMMAND, "filter", "classify", "clinc", text]),
        "`tap LOG`": process([*COMMAND, "tap", log]),
        "`replay LOG`": process([*COMMAND, "replay", log]),
    }


def drafts(length):
    """Each draft changes its last word and adds one."""
    stream, words, durations = screen.Analyzer().stream(), monologue(length), []
    for _ in range(300 // length):
        durations += [seconds(stream.update, [*words[:end], "the"]) for end in range(length)]
        stream.end()
    return durations


async def awaited(call):
    began = time.perf_counter()
    await call
    return time.perf_counter() - began


async def websocket():
    async def push(word):
        await socket.send_json({"word": word})
        while (await socket.receive_json())["type"] != "add":
            pass

    with viewing("--no-token") as address:
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{address}stream") as socket:
            return [await awaited(push(word)) for word in monologue(1000)]


async def adapter(length):
    turn, durations = TurnCleaner(Engine()), []
    for seed in range(100):
        finals = [await turn.final(text, Speaker(), None) for text in sentences(monologue(length, seed))]
        durations.append(await awaited(turn.complete(" ".join(finals))))
    return durations


def main():
    with tempfile.TemporaryDirectory() as folder:
        small, large = (commands(Path(folder), monologue(size)) for size in SIZES)
    print(f"| whole process | {' | '.join(f'{size:,} words' for size in SIZES)} |\n| --- | --- | --- |")
    for name in small:
        print(f"| {name} | {small[name][0]:.2f} s | {large[name][0]:.1f} s |")
    topics = screen.Filter()
    calls = {
        "a revised draft of up to 10 words": drafts(10),
        "a revised draft of up to 100 words": drafts(100),
        "a word through the WebSocket": asyncio.run(websocket()),
        "an adapter completes a turn of 10 words": asyncio.run(adapter(10)),
        "an adapter completes a turn of 100 words": asyncio.run(adapter(100)),
        "`Filter.classify`, 10 words": [seconds(topics.classify, text) for text in sentences(monologue(3000))],
    }
    print("\n| call | median | 99th percentile |\n| --- | --- | --- |")
    for name, durations in calls.items():
        print("| {} | {:.1f} ms | {:.1f} ms |".format(name, *percentiles(durations)))


if __name__ == "__main__":
    main()
