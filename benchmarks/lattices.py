"""Word error rates of the lattice search, with and without each kind of plausibility.

A FOLDER holds SLF files and an index.tsv with the columns file, reference and first_best. Needs jiwer.
`--speak SENTENCES` first fills it: two Piper voices say the lines, and PocketSphinx listens. That needs piper-tts.
"""

import csv
import os
import time
from pathlib import Path
from unittest.mock import patch

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import click
import jiwer
import numpy as np

import screen
from screen.input.readers import slf
from screen_modules.speech import search

USUAL = search.WEIGHTINGS[False]
NONE = search.Weighting(0, 0, 0, 0)
TRIALS = {
    "the recognizer's scores alone": NONE,
    "with syntactic plausibility": NONE._replace(syntactic=1),
    "with semantic plausibility": NONE._replace(semantic=1),
    "with syntactic and semantic": NONE._replace(syntactic=1, semantic=1),
    "with lexical plausibility": USUAL._replace(syntactic=0, semantic=0),
    "with all three": USUAL,
}


def error_rate(rows, texts):
    return jiwer.wer([row["reference"] for row in rows], texts)


def speak(sentences, folder):
    import soxr
    from huggingface_hub import snapshot_download
    from piper import PiperVoice
    from pocketsphinx import Decoder

    names = [f"en/en_US/{name}/medium/en_US-{name}-medium.onnx" for name in ("ljspeech", "john")]
    cache = Path(snapshot_download("rhasspy/piper-voices", allow_patterns=[f"{name}*" for name in names]))
    voices, decoder = [PiperVoice.load(cache / name) for name in names], Decoder(loglevel="FATAL")
    folder.mkdir()
    rows = ["file\treference\tfirst_best"]
    for number, sentence in enumerate(sentences):
        voice = voices[number % 2]
        sound = np.concatenate([chunk.audio_int16_array for chunk in voice.synthesize(sentence)])
        decoder.start_utt()
        decoder.process_raw(
            np.pad(soxr.resample(sound, voice.config.sample_rate, 16_000), 3000).tobytes(), full_utt=True
        )
        decoder.end_utt()
        decoder.get_prob()
        decoder.get_lattice().write_htk(str(folder / f"{number:03}.slf"))
        rows.append(f"{number:03}.slf\t{sentence}\t{decoder.hyp().hypstr}")
    (folder / "index.tsv").write_text("\n".join(rows) + "\n")


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--speak", "sentences", type=Path)
def main(folder, sentences):
    if sentences:
        speak(sentences.read_text("utf-8").splitlines(), folder)
    rows = list(csv.DictReader((folder / "index.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
    print(
        f"{len(rows)} lattices\nthe recognizer's first best: "
        f"{error_rate(rows, [row['first_best'] for row in rows]):.1%}"
    )
    analyzer = screen.Analyzer()
    for name, weighting in TRIALS.items():
        with patch.dict(search.WEIGHTINGS, {False: weighting}):
            began = time.perf_counter()
            texts = [" ".join(utterance.text for utterance in analyzer.read(folder / row["file"])) for row in rows]
            seconds = time.perf_counter() - began
        print(f"{name}: {error_rate(rows, texts):.2%}")
    lattices = (slf.lattice((folder / row["file"]).read_text().splitlines()) for row in rows)
    speech = sum(max(arc.acoustics[1] or 0 for arc in lattice.arcs) for lattice in lattices)
    print(
        f"{speech:.0f} s of speech read, searched and analysed in {seconds:.1f} s: "
        f"{speech / seconds:.0f} times real time"
    )


if __name__ == "__main__":
    main()
