"""Times `analyze` on one hour and on ten hours of speech in several formats, to show that its time is linear."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import process
from tests.support.speech import monologue

WORDS_AN_HOUR = 10_000


def timed(words):
    return [{"word": word, "start": at * 0.36, "end": at * 0.36 + 0.3} for at, word in enumerate(words)]


def groups(items, size=8):
    return [items[start : start + size] for start in range(0, len(items), size)]


def clock(seconds):
    return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}".replace(".", ",")


def srt(words):
    cues = (
        f"{number}\n{clock(cue[0]['start'])} --> {clock(cue[-1]['end'])}\n{' '.join(word['word'] for word in cue)}\n"
        for number, cue in enumerate(groups(timed(words)), 1)
    )
    return "\n".join(cues)


def slf(words):
    nodes = [f"I={at} t={at * 0.36:.2f}" for at in range(len(words) + 1)]
    rivals = [(at, word, score) for at, said in enumerate(words) for word, score in ((said, -10), ("the", -150))]
    links = [f"J={number} S={at} E={at + 1} W={word} a={score}" for number, (at, word, score) in enumerate(rivals)]
    return "\n".join(["VERSION=1.0", *nodes, *links])


CASES = {
    "text with no punctuation or pause": (
        lambda words: " ".join(word.strip(",.?·-").lower() for word in words),
        "jsonl",
    ),
    "one phrase in a loop": (lambda words: "thank you " * (len(words) // 2), "jsonl"),
    "Whisper, to a table": (
        lambda words: json.dumps({"segments": [{"text": "", "words": one} for one in groups(timed(words))]}),
        "tsv",
    ),
    "Vosk's finals, to WebVTT": (
        lambda words: "\n".join(json.dumps({"result": one}) for one in groups(timed(words))),
        "vtt",
    ),
    "CTM, to CTM": (lambda words: "".join(f"a 1 {at * 0.36:.2f} 0.3 {word}\n" for at, word in enumerate(words)), "ctm"),
    "SRT, to SRT": (srt, "srt"),
    "one lattice, two words wide": (slf, "jsonl"),
}


def main():
    print("| input | one hour | ten hours | peak memory |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name, (make, to) in CASES.items():
            rates = []
            for count in (WORDS_AN_HOUR, 10 * WORDS_AN_HOUR):
                (path := Path(folder) / "input").write_text(make(monologue(count)), "utf-8")
                seconds, megabytes = process([sys.executable, "-m", "screen", "analyze", path, "--to", to])
                rates.append(f"{seconds:.1f} s")
            print(f"| {name} | {' | '.join(rates)} | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
