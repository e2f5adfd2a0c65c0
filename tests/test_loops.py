"""A recognizer's loop comes out exactly once."""

import pytest

from screen.input.turns import Turn
from tests.support.speech import Follower

PHRASES = [
    "okay",
    "thank you",
    "and so it goes",
    'she said so."',
    "it was very very good",
    "Please like and subscribe to my channel.",
    "we will be right back after this short message from the people who pay",
    "in the second half of the year the board plans to look at how the money was spent and by whom it was paid",
]


@pytest.mark.parametrize("phrase", PHRASES)
@pytest.mark.parametrize("copies", [12, 40, 222])
def test_one_copy_is_kept_and_the_rest_is_marked(analyzer, phrase, copies):
    utterance = analyzer.analyze(f"Good evening. {' '.join([phrase] * copies)}")
    assert utterance.clean.lower() == f"good evening. {phrase.lower()}"
    assert sum(word.error == "loop" for word in utterance.words) >= (copies - 2) * len(phrase.split())


@pytest.mark.parametrize("phrase", PHRASES)
def test_a_stream_finds_what_a_file_finds(analyzer, phrase):
    words = f"so {' '.join([phrase] * 14)} {phrase.split()[0]} then we left".split()
    stream, follower = analyzer.stream(), Follower()
    for at, word in enumerate(words):
        follower.take(stream.update([*words[at : at + 3], "something"]) + stream.push(word))
    follower.take(stream.end())
    (whole,) = analyzer.utterances([Turn(words, whole=True)])
    assert [word.error for word in follower.committed] == [word.error for word in whole.words]


def test_what_follows_a_loop_keeps_the_words_that_it_shares_with_it(analyzer):
    assert analyzer.clean("We'll meet again. " * 30 + "We'll meet in Rome.") == "We'll meet again. We'll meet in Rome."


@pytest.mark.parametrize("dictated", ["zero " * 10, "0 " * 40, "one two " * 12, "a " * 12 + "b"])
def test_dictated_symbols_are_no_loop(analyzer, dictated):
    assert all(word.error != "loop" for word in analyzer.analyze(f"the code is {dictated}").words)


@pytest.mark.parametrize("digits", ["zero " * 10, "0 " * 40, "seven seven ", "one two " * 12])
def test_no_dictated_digit_is_lost(analyzer, digits):
    assert analyzer.clean(f"the code is {digits}") == f"the code is {digits}"
