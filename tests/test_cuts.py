"""A cut never takes anything that was meant."""

import json

import pytest

from tests.support.files import cleaned, run_on


def line(*timed, **who):
    words = [dict(zip(("word", "start", "end"), word, strict=False)) for word in timed]
    return json.dumps({"final": words, **who}) + "\n"


def test_a_cut_is_a_run_of_deleted_words_and_names_its_recording_and_channel():
    said = [("to", 0, 0.2), ("Boston,", 0.2, 0.7), ("uh,", 1, 1.2), ("I", 1.2, 1.3), ("mean", 1.3, 1.4)]
    said += [("to", 1.5, 1.6), ("Denver.", 1.6, 2)]
    cut = "0.000\t1.400\trepair: to Boston, uh, I mean"
    assert cleaned(line(*said), "--to", "cuts") == f"{cut}\n"
    assert (
        cleaned(line(*said, stream="my\tcall", speaker="channel 1"), "--to", "cuts") == f"{cut} [my call, channel 1]\n"
    )


@pytest.mark.parametrize("other", [[("hello", 1.2, 1.4)], [("well", 0.6), ("hello",), ("there", None, 1.9)]])
def test_another_speakers_words_are_never_cut(other):
    ann = line(("um", 0, 0.5), ("uh", 1, 1.5), ("um", 2, 2.5), ("yes", 3, 4), speaker="Ann")
    done = run_on(ann + line(*other, speaker="Bo") + line(("hi", 0, 3), stream="another call"), "clean", "--to", "cuts")
    assert done.stdout == "0.000\t0.500\tfiller: um [Ann]\n2.000\t2.500\tfiller: um [Ann]\n"
    assert done.stderr == "Warning: deleted words left uncut, because someone else speaks then: 1\n"


def test_a_recognizers_loop_is_never_cut():
    loop = line(*((word, at, at + 1) for at, word in enumerate("thank you so much".split() * 12)))
    assert cleaned(loop) == "thank you so much\n"
    assert cleaned(loop, "--to", "cuts") == ""


def test_untimed_words_are_counted_and_skipped():
    done = run_on(line(("um",), ("we", 1, 2), ("uh", 2, 3), ("go", 3, 4)), "clean", "--to", "cuts")
    assert (done.exit_code, done.stdout) == (0, "2.000\t3.000\tfiller: uh\n")
    assert done.stderr == "Warning: deleted words left uncut, because the input gives no times for them: 1\n"


@pytest.mark.parametrize(
    ("padding", "times"), [("0.2", "1.000\t1.800"), ("5", "1.000\t3.000"), ("-0.1", "1.200\t1.500")]
)
def test_padding_stops_at_the_kept_words(padding, times):
    said = line(("we", 0, 1), ("uh", 1.1, 1.6), ("go", 3, 4))
    assert cleaned(said, "--to", "cuts", "--padding", padding) == f"{times}\tfiller: uh\n"
