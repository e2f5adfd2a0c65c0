"""`listen`, on speech made with espeak-ng."""

import json
import shutil
import subprocess

import pytest
import soundfile

from tests.support.cluster import assert_one_line_error, run


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    path = tmp_path_factory.mktemp("audio") / "speech.wav"
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "140", "-w", path, "I need a flight to San Francisco"], check=True
    )
    return path


def test_a_recording_is_analysed_as_it_forms(recording):
    events = [json.loads(line) for line in run("listen", recording, "--events").stdout.splitlines()]
    utterance = events[-1]["utterance"]
    assert "revoke" in {event["type"] for event in events}
    assert utterance["text"].endswith("san francisco")
    assert (
        1 < utterance["words"][-1]["start"] < utterance["words"][-1]["end"] < soundfile.info(recording).duration + 0.2
    )


def test_raw_samples_give_what_the_file_gives(recording):
    samples, rate = soundfile.read(recording, dtype="int16")
    assert run("listen", "-", "--rate", rate, "--to", "text", stdin=samples.tobytes()).stdout.endswith(
        "san francisco\n"
    )


def test_silence_gives_nothing():
    done = run("listen", "-", stdin=bytes(32_001))
    assert (done.returncode, done.stdout, done.stderr.strip()) == (0, "", "")


def test_a_file_that_is_no_audio_gets_one_line():
    assert_one_line_error(run("listen", __file__), "cannot be read as audio")
