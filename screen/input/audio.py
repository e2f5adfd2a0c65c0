"""A real recognizer: PocketSphinx, whose partial results are drafts and whose lattices are searched."""

import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray
from pocketsphinx import Decoder, Endpointer

from screen.errors import InputError
from screen.input.lattices import Lattice
from screen.input.readers import slf
from screen.input.results import Result
from screen_modules.speech.sequence import Heard

RATE = 16_000
TURN_SILENCE_SECONDS = 2.0
_FRAMES_A_SECOND = 100
_BLOCK_SECONDS = 0.1

Samples = NDArray[np.int16]


def from_file(path: Path) -> Iterator[Samples]:
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw) as file:
            blocks = file.blocks(int(file.samplerate * _BLOCK_SECONDS) + 1, dtype="float32", always_2d=True)
            mono = ((block.mean(1).clip(-1, 1) * 32767).astype(np.int16) for block in blocks)
            yield from _resampled(mono, file.samplerate)
    except soundfile.LibsndfileError as error:
        raise InputError(f"{path}: cannot be read as audio: {error.error_string}") from None


def from_raw(source: BinaryIO, rate: int) -> Iterator[Samples]:
    """Signed 16-bit little-endian samples of one channel."""
    blocks = iter(lambda: source.read(2 * int(rate * _BLOCK_SECONDS)), b"")
    return _resampled((np.frombuffer(block, "<i2", len(block) // 2) for block in blocks), rate)


def _resampled(blocks: Iterable[Samples], rate: int) -> Iterator[Samples]:
    resampler = soxr.ResampleStream(rate, RATE, 1, dtype="int16")
    for block in blocks:
        yield resampler.resample_chunk(block)
    yield resampler.resample_chunk(np.zeros(0, np.int16), last=True)


def recognize(blocks: Iterable[Samples]) -> Iterator[Result]:
    """Drafts while someone speaks, a lattice at each pause, and the end of the turn after a long silence."""
    decoder, endpointer = Decoder(samprate=RATE, loglevel="FATAL"), Endpointer(sample_rate=RATE)
    spoken = bytearray()
    draft: list[Heard] = []
    in_turn = False
    for number, frame in enumerate(_frames(blocks, endpointer.frame_bytes)):
        speech = endpointer.process(frame)
        if speech is None:
            if in_turn and number * endpointer.frame_length - endpointer.speech_end > TURN_SILENCE_SECONDS:
                in_turn = False
                yield Result("end")
            continue
        if not spoken:
            decoder.start_utt()
        spoken += speech
        decoder.process_raw(speech)
        if endpointer.in_speech:
            before, draft = draft, _best_words(decoder, endpointer.speech_start)
            if [word for word, _ in before] != [word for word, _ in draft]:
                yield Result("partial", draft)
        else:
            yield Result("final", _decoded_again(decoder, bytes(spoken), endpointer.speech_start))
            spoken, draft, in_turn = bytearray(), [], True
    yield Result("end")


def _frames(blocks: Iterable[Samples], size: int) -> Iterator[bytes]:
    """Frames of equal size, with a second of silence at the end so that the last speech ends too."""
    pending = b""
    for block in chain(blocks, [np.zeros(RATE, np.int16)]):
        pending += block.tobytes()
        whole = len(pending) - len(pending) % size
        yield from (pending[start : start + size] for start in range(0, whole, size))
        pending = pending[whole:]


def _best_words(decoder: Decoder, offset: float) -> list[Heard]:
    return [
        (
            word,
            (
                round(offset + one.start_frame / _FRAMES_A_SECOND, 2),
                round(offset + (one.end_frame + 1) / _FRAMES_A_SECOND, 2),
                None,
            ),
        )
        for one in decoder.seg() or ()
        if (word := slf.spoken(one.word))
    ]


def _decoded_again(decoder: Decoder, speech: bytes, offset: float) -> Lattice | list[Heard]:
    """A second pass knows the whole stretch's loudness and tone, and hears much better than the live one."""
    decoder.end_utt()
    decoder.start_utt()
    decoder.process_raw(speech, full_utt=True)
    decoder.end_utt()
    decoder.get_prob()  # fills in the lattice's posteriors
    lattice = decoder.get_lattice()
    if lattice is None:
        return _best_words(decoder, offset)
    with tempfile.TemporaryDirectory() as folder:
        lattice.write_htk(str(path := Path(folder) / "speech.slf"))
        return slf.lattice(path.read_text("utf-8").splitlines()).later(offset)
