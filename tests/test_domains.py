"""The ready domain, in every way that it can be called."""

import json
import pickle

import pytest

import screen
from tests.support.cluster import PARTS, Cluster, assert_one_line_error, run
from tests.support.speech import monologue

NOW = "2027-03-01T12:00"
REQUEST = "I need a train from Boston to Denver on Friday at 7 pm"
FORM = {"origin": "Boston", "destination": "Denver", "date": "2027-03-05", "time": "19:00"}


@pytest.fixture(scope="module")
def railway():
    return screen.Analyzer(domain="railway")


def form_after(analyzer, *turns):
    stream = analyzer.stream()
    stream.ask(now=NOW)
    for turn in turns:
        for word in turn.split():
            stream.push(word)
        stream.end()
    return stream.form


def test_a_record_has_an_intent_entities_and_a_form(railway):
    record = railway.analyze(REQUEST, now=NOW).to_dict()
    assert (record["intent"]["label"], record["form"]) == ("travel", FORM)
    assert record["entities"][-1] == {"slot": "time", "text": "7 pm", "words": [11, 12], "value": "19:00"}
    assert "entities" not in screen.analyze(REQUEST).to_dict()


@pytest.mark.parametrize(
    ("turns", "changed"),
    [
        ([REQUEST + ", no, to Seattle"], {"destination": "Seattle"}),
        ([REQUEST.replace("Friday", "Thursday no Friday")], {}),
        ([REQUEST, "no, eight pm"], {"time": "20:00"}),
        ([REQUEST, "not Saturday, Sunday"], {"date": "2027-03-07"}),
        ([REQUEST, "not Saturday"], {}),
        ([REQUEST, "not Friday"], {"date": None}),
        ([REQUEST, "I want to leave at seven thirty"], {"time": None}),
        ([REQUEST, "I want to leave on Saturday or Sunday"], {"date": None}),
    ],
)
def test_the_form_follows_corrections(railway, turns, changed):
    assert form_after(railway, *turns) == FORM | changed


@pytest.mark.parametrize("slot", ["origin", "destination"])
def test_a_bare_answer_fills_the_slot_that_was_asked_for(railway, slot):
    assert railway.analyze("um, Chicago", asked=[slot]).form == {slot: "Chicago"}


def test_texts_speakers_and_streams_never_share_a_form(railway):
    assert [one.form for one in railway.pipe(["from Boston", "to Denver"])][1] == {"destination": "Denver"}
    session, forms = railway.session(), []
    for who in ({"speaker": "A"}, {"speaker": "B"}, {"speaker": "A", "stream": "other"}, {"speaker": "A"}):
        text = "to Denver" if forms else "from Boston"
        forms.append(sorted(session.take({"final": text, "end_of_turn": True, **who})[-1].utterance.form))
    assert forms == [["origin"], ["destination"], ["destination"], ["destination", "origin"]]


MESSAGES = [
    {"now": NOW, "final": "I need a train to Denver tomorrow", "end_of_turn": True},
    {"partial": "Chicago"},
    {"asked": ["origin"], "final": "Chicago", "end_of_turn": True},
    {"clear_form": True},
    {"asked": ["date"], "final": "Friday", "end_of_turn": True},
]
FORMS = [
    {"destination": "Denver", "date": "2027-03-02"},
    {"destination": "Denver", "date": "2027-03-02", "origin": "Chicago"},
    {"date": "2027-03-05"},
]


@pytest.mark.parametrize("command", [["stream"], ["analyze", "-"], ["analyze", "-", "--jobs", 2]])
def test_live_messages_tell_the_situation_in_a_stream_and_in_a_file(command):
    printed = run(*command, "--domain", "railway", stdin="\n".join(map(json.dumps, MESSAGES))).stdout
    records = [one.get("utterance", one) for one in map(json.loads, printed.splitlines())]
    assert [record["form"] for record in records if "clean" in record] == FORMS


@pytest.mark.parametrize("fields", [{"now": "soon"}, {"now": 5}, {"asked": [["a"]]}, {"asked": ["a"] * 101}])
def test_a_bad_situation_is_refused(railway, fields):
    with pytest.raises(screen.InputError, match=next(iter(fields))):
        railway.session().take({"final": "hello", **fields})


def test_a_long_turn_gives_the_same_word_by_word_as_at_once(railway):
    words = [word for seed in range(4) for word in (*monologue(45, seed), *REQUEST.split())]
    at_once, by_word = railway.stream(), railway.stream()
    whole = [*at_once.update(words, final=True), *at_once.end()]
    pushed = [*(event for word in words for event in by_word.push(word)), *by_word.end()]
    found = [[event.utterance.entities for event in events if event.type == "utterance"] for events in (whole, pushed)]
    assert found[0] == found[1]
    assert sum(map(len, found[0])) >= 12


def test_a_stream_tells_of_each_change(railway):
    stream = railway.stream()
    events = [event for word in "a train to Boston no Denver".split() for event in stream.push(word)]
    places = [event.form.get("destination") for event in events if event.type == "domain"]
    assert ("Boston" in places, places[-1]) == (True, "Denver")
    assert [event.complete < 0.3 for event in events if event.type == "add"][2:4] == [True, False]


def test_an_analyzer_is_pickled_with_its_domain(railway):
    assert pickle.loads(pickle.dumps(railway)).analyze(REQUEST, now=NOW).form == FORM


async def test_on_the_graph_the_form_outlasts_its_worker(monkeypatch):
    monkeypatch.setenv("SCREEN_DOMAIN", "railway")
    with Cluster(parts=[*PARTS, "domain"]) as cluster:
        await cluster.joined()
        tap = cluster.start_tap("--part", "domain")
        async with cluster.connect() as client:
            stream = client.stream()
            stream.ask(now=NOW)
            await stream.update(REQUEST, final=True)
            await stream.end()
            await stream.update("well " * 50 + "no, eight", final=True)
            cluster.workers["domain"].kill()
            cluster.start_worker("domain")
            await stream.push("pm")
            assert (await stream.end())[-1].utterance.form == FORM | {"time": "20:00"}
        assert "INTENT" in tap.stdout.readline()


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ("text\nfor [people: two], please\nfor [people: four", [], "line 3: its square brackets"),
        ("intent\ttext\nbook\tfor [people: ]", [], "line 2: the slot 'people' has no words"),
        ("text\nfor [people four]", [], "line 2: '[people four]' names no slot"),
        ("intent\ttext\nbook\t", [], "line 2: its text is empty"),
        ("intent\twords\nbook\thello", [], "no column 'text'"),
        ("text\nhello", [], "nothing to learn"),
        ("text\nfor [people: two]", ["--type", "peple=number"], "no example has the slot 'peple'"),
        ("text\nfor [people: two]", ["--type", "people=count"], "the type is one of"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, table, options, cause):
    (tmp_path / "table.tsv").write_text(table)
    assert_one_line_error(run("domain", "train", "table.tsv", *options, "--out", "made", cwd=tmp_path), cause)


def test_evaluate_reports_by_intent_and_slot(tmp_path):
    rows = [
        "intent\ttext",
        "travel\tI need a train to [destination: Denver].",
        "goodbye\tI need a train to [origin: Boston]",
    ]
    (tmp_path / "table.tsv").write_text("\n".join(rows))
    figures = json.loads(run("domain", "evaluate", "railway", tmp_path / "table.tsv").stdout)
    assert (figures["intent"], figures["slot_f1"], figures["by_intent"]["goodbye"]["recall"]) == (0.5, 0.5, 0)
    assert figures["by_slot"]["destination"] == {"count": 1, "precision": 0.5, "recall": 1, "f1": 0.6667}


@pytest.mark.parametrize(
    ("text", "is_finished"),
    [
        ("I'd like a table for", False),
        ("I want to go to, um", False),
        ("my name is", False),
        ("I'd like a table for four", True),
        ("what time is it", True),
        ("yes please", True),
    ],
)
def test_complete(analyzer, text, is_finished):
    assert (analyzer.analyze(text).complete > 0.3) == is_finished


def test_acts(analyzer):
    acts = {
        "mm-hmm": "acknowledgement", "yes please": "yes", "no thanks": "no", "hang on a moment": "wait",
        "when does it leave": "question", "please book two seats": "request", "it was raining all day": "statement",
    }  # fmt: skip
    assert {text: analyzer.analyze(text).act for text in acts} == acts


def test_a_model_that_never_learned_turns_has_no_opinion():
    utterance = screen.Analyzer("paper").analyze("a table for")
    assert (utterance.complete, utterance.act) == (None, None)
