"""What the shipped model finds."""

import json

import pytest

import screen
from screen_modules.categories import CATEGORIES
from tests.support.speech import SENTENCES


def deleted(utterance):
    return [(word.text, word.error) for word in utterance.words if not word.kept]


def slots(text):
    return {slot.role: slot.text for slot in reversed(screen.analyze(text).slots)}


def test_first_railway_utterance():
    found = slots("Yeah, I need a train from Regensburg to Dortmund via Köln · with at least two hours time in Köln")
    assert (found["loc-from"], found["loc-to"]) == ("from Regensburg", "to Dortmund")


def test_second_railway_utterance():
    utterance = screen.analyze(
        "when leaves please · [eh] a train · from Regensburg to Dortmund · "
        "at Monday [mm] [ts] [u] · at Monday · morning"
    )
    assert utterance.clean == "when leaves please a train from Regensburg to Dortmund at Monday morning"
    assert [pair for pair in deleted(utterance) if pair != ("·", "pause")] == [
        ("[eh]", "filler"),
        ("at", "repetition"),
        ("Monday", "repetition"),
        ("[mm]", "filler"),
        ("[ts]", "fragment"),
        ("[u]", "fragment"),
    ]


def test_third_railway_utterance():
    text = "I need a ticket · to Hamburg · and wanna ask therefore [w] · · when and which track that train leaves then"
    assert [word for word, _ in deleted(screen.analyze(text))] == ["·", "·", "[w]", "·", "·"]


def test_a_repair_leaves_what_was_meant():
    text = "I need a flight to Boston, uh, I mean to Denver."
    assert screen.clean(text) == "I need a flight to Denver."
    assert slots(text) == {"agent": "I", "action": "need", "object": "a flight", "loc-to": "to Denver"}
    assert [error for _, error in deleted(screen.analyze(text))] == [
        "repair",
        "repair",
        "filler",
        *["editing-term"] * 2,
    ]


def test_a_stutter_goes_though_dictated_digits_follow():
    assert screen.clean("my my number is five five five one two") == "my number is five five five one two"


def test_a_unit_that_looks_like_a_filler_is_repaired_with_its_number():
    assert screen.clean("I need a 6 mm bolt, no, an 8 mm bolt.") == "I need an 8 mm bolt."


def test_a_repaired_value_takes_the_preposition_before_the_slip():
    assert slots("I want to fly from Boston, no, Denver")["loc-from"] == "from Denver"


def test_the_record_has_the_documented_shape():
    record = json.loads(screen.analyze("to Boston, uh, I mean to Denver").to_json())
    assert list(record) == ["stream", "text", "clean", "words", "frames", "complete", "act"]
    assert record["words"][1] == {
        **{
            "id": 1,
            "text": "Boston,",
            "start": None,
            "end": None,
            "confidence": None,
            "kept": False,
            "error": "repair",
        },
        **{"basic_syn": "noun", "abstract_syn": "prepositional-group", "basic_sem": "location"},
        **{"abstract_sem": "loc-to", "phrase_start": False, "role": None, "sureness": 1.0},
    }
    assert record["frames"] == [{"slots": [{"role": "loc-to", "text": "to Denver", "words": [5, 6]}], "errors": []}]


@pytest.mark.parametrize(
    "text",
    [
        "my pin is nine nine two two",
        "Her name is spelled e l l e n",
        "We need a 6 mm bolt and a 50 Ah battery.",
        "They took him to the ER last night.",
        "He studied at UM for a year.",
        "I ordered soup, not salad.",
        "We fly from Oslo to Rome to Cairo.",
        "Well, it was, like, really good.",
        "uh-huh",
        "We stayed a week in Puka Puka.",
        "We saw Duran Duran in Baden Baden.",
        "type slash slash and then the name",
        "I want to leave on Saturday or Sunday",
        "I want to leave on Saturday or on Sunday",
        "a table for two at seven pm, no, for three",
        "read something by p g wodehouse",
        "is that am or pm",
        "Don't scratch that window.",
        "find the email with the longest email address",
        "Tell him no, we are closed.",
        "Compare the pre- and post-war prices.",
        "  Odd\tspacing ,  and\r\nline ends stay .\n",
        "[laughter] that was a t-test",
    ],
)
def test_fluent_text_comes_back_byte_for_byte(text):
    assert screen.clean(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Er wartet um sieben am Bahnhof.",
        "Tenho um irmão e uma irmã.",
        "Nous nous sommes levés tôt.",
        "Det er ikke sandt.",
    ],
)
def test_text_in_another_language_is_left_alone(text):
    assert screen.clean(text) == text


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("my my number is two two five", "my number is two two five"),
        ("remind me ab about the dentist", "remind me about the dentist"),
        ("pay my er phone bill", "pay my phone bill"),
        ("play ahh something quiet", "play something quiet"),
        ("Um Spotify.", "Spotify."),
        ("Cut it to 12 mm, no, 14 mm.", "Cut it to 14 mm."),
        ("Add milk. Scratch that. Add cream.", "Add cream."),
        ("we need a room in at the lake", "we need a room at the lake"),
    ],
)
def test_each_kind_of_slip_is_mended(text, meant):
    assert screen.clean(text) == meant


def test_foreign_names_do_not_make_a_request_foreign():
    assert screen.clean("play um zdravko colic") == "play zdravko colic"


def test_every_category_occurs_in_everyday_speech(analyzer):
    texts = [
        *SENTENCES,
        "Please tell her that we need the money, and give the keys to my sister.",
        "He has never worked there, but he drove slowly from the farm to the city.",
        "We decided to give up and to try again.",
        "Yes, they have been living in the house since Monday.",
    ]
    words = [word for utterance in analyzer.pipe(texts) for word in utterance.words]
    for name, inventory in CATEGORIES.items():
        assert {getattr(word, name) for word in words} == set(inventory)


def test_an_unknown_word_gets_its_categories_from_shape_and_context():
    words = screen.analyze("she was glorbing snarkishly and flew to Zarnowitz").words
    assert [words[at].basic_syn for at in (2, 3)] == ["participle", "adverb"]
    assert words[-1].role == "loc-to"


def test_a_phrase_takes_the_category_at_its_right_end():
    phrases = screen.analyze("we leave in the morning").phrases
    assert ([word.text for word in phrases[-1].words], phrases[-1].abstract_sem) == (
        ["in", "the", "morning"],
        "time-at",
    )


def test_each_clause_gets_a_frame():
    frames = screen.analyze("I missed the bus because my alarm failed").frames
    assert [[slot.text for slot in frame.slots if slot.role == "action"] for frame in frames] == [
        ["missed"],
        ["failed"],
    ]


@pytest.mark.parametrize("spelled", [str.upper, str.lower, lambda text: text.replace("'", "’").replace("e", "é")])
def test_case_accents_and_curly_apostrophes_do_not_change_the_analysis(analyzer, spelled):
    def labels(texts):
        return [[{**word.to_dict(), "text": ""} for word in utterance.words] for utterance in analyzer.pipe(texts)]

    assert labels(map(spelled, SENTENCES)) == labels(SENTENCES)


@pytest.mark.parametrize("text", ["", " ", "\n"])
def test_an_empty_text_is_an_empty_utterance(text):
    utterance = screen.analyze(text)
    assert (utterance.text, utterance.clean, utterance.words, utterance.frames) == (text, text, [], [])


def test_texts_before_a_bad_one_are_still_analysed(analyzer):
    results = analyzer.pipe(["um, hello", "x" * 10_001])
    assert next(results).clean == "hello"
    with pytest.raises(screen.InputError, match="10,001 characters"):
        next(results)


def test_pipe_refuses_a_single_text(analyzer):
    with pytest.raises(TypeError, match="several texts"):
        analyzer.pipe("one text")


def test_the_texts_before_a_bad_one_are_given(analyzer):
    found = analyzer.pipe(["um, hello", "\ud800"])
    assert next(found).clean == "hello"
    with pytest.raises(screen.InputError, match="unicode"):
        next(found)
