"""Writes made-up words as each recognizer would, 10,000 to the hour."""

import json

from screen.input.readers import clock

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


def captions(words, point, between=" --> ", numbered=True):
    return "\n".join(
        f"{number}\n" * numbered
        + between.join(clock.written(time, point) for time in (cue[0]["start"], cue[-1]["end"]))
        + f"\n{said(cue)}\n"
        for number, cue in enumerate(groups(timed(words)), 1)
    )


def segment_table(words):
    rows = (f"{row[0]['start'] * 1000:.0f}\t{row[-1]['end'] * 1000:.0f}\t{said(row)}" for row in groups(timed(words)))
    return "\n".join(["start\tend\ttext", *rows])


def labelled(words):
    return "".join(f"[00:05] host {at % 2}: {' '.join(group)}\n" for at, group in enumerate(groups(words)))


def renamed(words, text, start="start", end="end", unit=1, **more):
    """Each word with a space before it, as pieces of words have."""
    return [
        {text: f" {one['word']}", start: one["start"] * unit, end: one["end"] * unit, **more} for one in timed(words)
    ]


def speechmatics(words):
    def item(word, start, end):
        return {"type": "word", "start_time": start, "end_time": end, "alternatives": [{"content": word}]}

    return {"results": [item(**word) for word in timed(words)]}


def sherpa_onnx(group):
    tokens, times = [f" {word['word']}" for word in group], [word["start"] for word in group]
    return {"text": said(group), "tokens": tokens, "timestamps": times, "is_final": True}


def transformers(words):
    return {"chunks": [{"text": f" {one['word']}", "timestamp": [one["start"], one["end"]]} for one in timed(words)]}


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
    best = {"transcript": "", "timestamps": [[*word.values()] for word in group]}
    return {"results": [{"final": True, "alternatives": [best]}]}


def in_messages(message):
    return lambda words: json_lines(map(message, groups(timed(words))))


def in_json(document):
    return lambda words: json.dumps(document(words))


WRITTEN_AS = {
    "text": " ".join,
    "text with labels": labelled,
    "lines": lambda words: "\n".join(map(" ".join, groups(words))),
    "jsonl": lambda words: json_lines(timed(words)),
    "vosk": in_messages(lambda group: {"result": group}),
    "whisper": in_json(lambda words: {"segments": [{"text": "", "words": one} for one in groups(timed(words))]}),
    "whisper-cpp": in_json(whisper_cpp),
    "deepgram": in_json(lambda words: {"results": {"channels": [{"alternatives": [{"words": timed(words)}]}]}}),
    "watson": in_messages(watson),
    "aws": in_json(aws),
    "assemblyai": in_json(lambda words: {"status": "completed", "words": renamed(words, "text", unit=1000)}),
    "google": in_json(google),
    "azure": in_json(azure),
    "elevenlabs": in_json(lambda words: {"text": "", "words": renamed(words, "text", logprob=-0.1)}),
    "nemo": in_messages(lambda group: {"audio_filepath": "a.wav", "pred_text": said(group)}),
    "openai": in_messages(lambda group: {"type": "transcript.text.segment", "text": said(group)}),
    "parakeet": in_json(
        lambda words: {"sentences": [{"text": "", "tokens": one} for one in groups(renamed(words, "text"))]}
    ),
    "rev": in_json(lambda words: {"monologues": [{"elements": renamed(words, "value", "ts", "end_ts", type="text")}]}),
    "sherpa-onnx": in_messages(sherpa_onnx),
    "soniox": in_json(lambda words: {"text": "", "tokens": renamed(words, "text", "start_ms", "end_ms", 1000)}),
    "speechmatics": in_json(speechmatics),
    "transformers": in_json(transformers),
    "wyoming": in_messages(lambda group: {"type": "transcript", "data": {"text": said(group)}}),
    "ctm": lambda words: "".join(f"a 1 {word['start']:.2f} 0.3 {word['word']}\n" for word in timed(words)),
    "srt": lambda words: captions(words, ","),
    "vtt": lambda words: f"WEBVTT\n\n{captions(words, '.')}",
    "sbv": lambda words: captions(words, ".", ",", numbered=False),
    "segments": segment_table,
    "slf": slf,
    "kaldi": kaldi,
}
