"""Writes made-up words as each recognizer would, 10,000 to the hour."""

import json

WORDS_AN_HOUR = 10_000


def timed(words):
    return [
        {"word": word, "start": round(at * 0.36, 2), "end": round(at * 0.36 + 0.3, 2)} for at, word in enumerate(words)
    ]


def groups(items, size=8):
    return [items[start : start + size] for start in range(0, len(items), size)]


def said(group):
    return " ".join(word["word"] for word in group)


def json_lines(values):
    return "\n".join(map(json.dumps, values))


def captions(words, point):
    def clock(seconds):
        return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}".replace(".", point)

    return "\n".join(
        f"{number}\n{clock(cue[0]['start'])} --> {clock(cue[-1]['end'])}\n{said(cue)}\n"
        for number, cue in enumerate(groups(timed(words)), 1)
    )


def rivals(words):
    return [(at, word, score) for at, one in enumerate(words) for word, score in ((one, -10), ("the", -150))]


def slf(words):
    nodes = [f"I={at} t={at * 0.36:.2f}" for at in range(len(words) + 1)]
    links = [f"J={n} S={at} E={at + 1} W={word} a={score}" for n, (at, word, score) in enumerate(rivals(words))]
    return "\n".join(["VERSION=1.0", *nodes, *links])


def kaldi(words):
    return "\n".join(
        ["talk", *(f"{at} {at + 1} {word} 0,{-score}," for at, word, score in rivals(words)), f"{len(words)}"]
    )


def whisper_cpp(words):
    def token(word):
        return {"text": f" {word['word']}", "offsets": {"from": word["start"] * 1000, "to": word["end"] * 1000}}

    return {"transcription": [{"text": said(one), "tokens": list(map(token, one))} for one in groups(timed(words))]}


def aws(words):
    def item(word, start, end):
        return {"type": "pronunciation", "start_time": start, "end_time": end, "alternatives": [{"content": word}]}

    return {"results": {"items": [item(**word) for word in timed(words)]}}


def google(words):
    spoken = [
        {"word": one["word"], "startTime": f"{one['start']}s", "endTime": f"{one['end']}s"} for one in timed(words)
    ]
    return {"results": [{"alternatives": [{"words": group}]} for group in groups(spoken)]}


def azure(words):
    spoken = [
        {"word": one["word"], "offsetInTicks": one["start"] * 1e7, "durationInTicks": 3e6} for one in timed(words)
    ]
    return {"recognizedPhrases": [{"nBest": [{"display": said(one), "words": one}]} for one in groups(spoken)]}


def watson(group):
    return {"results": [{"alternatives": [{"transcript": "", "timestamps": [[*word.values()] for word in group]}]}]}


def in_json(document):
    return lambda words: json.dumps(document(words))


WRITTEN_AS = {
    "text": " ".join,
    "lines": lambda words: "\n".join(map(" ".join, groups(words))),
    "jsonl": lambda words: json_lines(timed(words)),
    "vosk": lambda words: json_lines({"result": one} for one in groups(timed(words))),
    "whisper": in_json(lambda words: {"segments": [{"text": "", "words": one} for one in groups(timed(words))]}),
    "whisper-cpp": in_json(whisper_cpp),
    "deepgram": in_json(lambda words: {"results": {"channels": [{"alternatives": [{"words": timed(words)}]}]}}),
    "watson": lambda words: json_lines(map(watson, groups(timed(words)))),
    "aws": in_json(aws),
    "assemblyai": in_json(lambda words: {"status": "completed", "words": timed(words)}),
    "google": in_json(google),
    "azure": in_json(azure),
    "ctm": lambda words: "".join(f"a 1 {word['start']:.2f} 0.3 {word['word']}\n" for word in timed(words)),
    "srt": lambda words: captions(words, ","),
    "vtt": lambda words: f"WEBVTT\n\n{captions(words, '.')}",
    "slf": slf,
    "kaldi": kaldi,
}
