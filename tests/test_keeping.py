"""No meant word is lost: fluent text stays, and a repair goes whole or not at all."""

from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import screen
from screen.input.turns import Turn
from tests.support.cluster import run
from tests.support.speech import WORDS, monologue

NEGATIONS = [
    "Patient has chest pain. No fever.",
    "She reports a dry cough. No rash.",
    "The car has some rust, no dents.",
    "I'd like the burger, no onions, no pickles.",
    "One salad, no dressing, no croutons, please.",
    "We want a quiet room, no balcony.",
]
NEW_SENTENCES = [
    "I can't approve this as is. Sorry, I know it's urgent.",
    "We won't renew the lease. Sorry, the rent is too high.",
    "Don't send the parcel yet. Actually, the address looks odd to me.",
]
PARALLELS = [
    "Turn off the kitchen light, turn off the hall light.",
    "Lock the front door, lock the garage door.",
    "Add flour to the list, add butter to the list.",
    "Water the roses on Monday, water the lawn on Friday.",
]
LIKE_FILLERS = [
    "Convert inches to mm.",
    "How many mm are in a foot?",
    "The gap is 3 mm wide.",
    "It needs a 60 Ah battery.",
    "Mrs. Um is our teacher.",
    "mm hmm",
    "uh huh",
    "Mm hmm, go on.",
    "uh oh",
]
BEYOND_DELETING = [
    "Move fifty dollars to savings, no, sixty.",
    "Book two seats on the early train, sorry, three.",
]


@pytest.mark.parametrize("text", [*NEGATIONS, *NEW_SENTENCES, *PARALLELS, *LIKE_FILLERS, *BEYOND_DELETING])
def test_it_comes_back_as_it_was(text):
    assert screen.clean(text) == text


@pytest.mark.parametrize("text", [*NEGATIONS, *PARALLELS, *BEYOND_DELETING])
def test_it_does_so_with_no_capitals_or_punctuation(text):
    bare = " ".join(word.strip(".,") for word in text.lower().split())
    assert screen.clean(bare) == bare


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Take the tablet twice a day, correction, once a day.", "Take the tablet once a day."),
        ("Feed the fish three times a week, sorry, four times a week.", "Feed the fish four times a week."),
        ("Meet me at the north gate, I mean the south gate.", "Meet me at the south gate."),
        ("Call the vet. Wash the car. Scratch that.", "Call the vet."),
        ("It is late. We leave at six. Strike that. We leave at nine.", "It is late. We leave at nine."),
        ("Thanks for the, let me start over. Your order has shipped.", "Your order has shipped."),
        ("I want, ehm, the blue one", "I want the blue one"),
        ("we could emmm wait", "we could wait"),
        ("Euh, it is closed.", "It is closed."),
        ("It costs, ähm, ten euros.", "It costs ten euros."),
        ("Good night. [BLANK_AUDIO]", "Good night."),
    ],
)
def test_what_was_not_meant_goes(text, meant):
    assert screen.clean(text) == meant


@pytest.mark.parametrize("term", ["Scratch that.", "Strike that.", "Let me start over."])
def test_a_sentence_that_is_too_long_to_reach_is_not_taken_back_in_part(term):
    long = "The board will meet on the top floor of the old town hall to talk about the budget for the next two years."
    assert screen.clean(f"{long} {term}") == f"{long} {term}"


@settings(max_examples=25)
@given(st.integers(0, 1000), st.sampled_from([0.1, 0.5]))
def test_every_stretch_goes_whole_and_no_editing_term_goes_alone(seed, threshold):
    words = monologue(30, seed) + Random(seed).choices([*WORDS, *["no,", "sorry,"] * 8], k=40)
    analyzer = screen.Analyzer(threshold=threshold)
    ((_, answer),) = analyzer.pipeline.answers([Turn(words)])
    errors = answer.corrections.errors
    assume("loop" not in errors)
    for ruling in answer.corrections.rulings:
        if ruling.module in ("WORD-ERROR?", "PHRASE-ERROR?"):
            spoken = [
                error for error in errors[ruling.start : ruling.stop] if error not in ("pause", "filler", "fragment")
            ]
            assert all(spoken) if ruling.goes else not any(spoken)
            assert not ruling.goes or set(ruling.reasons) != {"editing-term"}


def test_each_word_tells_how_sure_its_fate_is(analyzer):
    assert all(word.sureness >= 0.9 for word in analyzer.analyze("um I I need a table").words)
    unsure = [word.sureness for word in analyzer.analyze(" ".join(Random(1).sample(WORDS, len(WORDS)))).words]
    assert 0 <= min(unsure) < 0.8


@pytest.mark.parametrize(
    "text",
    [
        "# Rent\nRent is due in May.",
        "- call the bank\n- call the bank again\n",
        "1. Fly to Boston\n2. No, to Denver",
        "Dear all,\n- all desks move on Friday",
        "a table for two\r\n\r\nno three",
    ],
)
def test_no_line_repairs_another(text, tmp_path):
    utterance = screen.analyze(text)
    assert (utterance.text, utterance.clean) == (text, text)
    assert [word.id for word in utterance.words] == list(range(len(text.split())))
    (tmp_path / "text.txt").write_bytes(text.encode())
    assert run("clean", f"--text={text}").stdout.split() == run("clean", tmp_path / "text.txt").stdout.split()


def test_a_wrapped_line_goes_on_and_each_line_is_mended():
    assert screen.clean("We fly to Boston, I mean\nto Denver.\n- Um, pack\n") == "We fly\nto Denver.\n- Pack\n"


def test_texts_of_several_lines_keep_their_order_and_their_topic():
    analyzer, texts = screen.Analyzer(topics="clinc"), ["my bank balance\nthe the interest rate", "um hi", "a\nb\nc"]
    found = list(analyzer.pipe(texts))
    assert [one.clean for one in found] == ["my bank balance\nthe interest rate", "hi", "a\nb\nc"]
    assert found[0].topic.label == "banking"
