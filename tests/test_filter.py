"""Classifying with the shipped topic model. Training is in tests/training."""

import json
import pickle
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import screen
from tests.support.cluster import COMMAND, PARTS, Cluster, assert_one_line_error, run
from tests.support.speech import monologue

REQUESTS = {
    "could you move forty dollars into my savings account": "banking",
    "I would like a hotel room in Lisbon for two nights": "travel",
    "how long should I roast a chicken": "kitchen_and_dining",
}


@pytest.fixture(scope="module")
def topics():
    return screen.Filter()


@pytest.fixture(scope="module")
def with_topics():
    return screen.Analyzer(topics="clinc")


def test_it_answers_once_a_word_is_significant(topics):
    trace = topics.trace("could you move forty dollars into my savings account")
    assert (trace[0].classes, trace[-1].classes) == ([], ["banking"])
    assert [topic.label for topic in topics.pipe(REQUESTS)] == list(REQUESTS.values())


def test_nothing_known_is_no_class(topics):
    assert [topic.classes for topic in topics.pipe(["", "xq zz"])] == [[], []]
    assert topics.classify("").label is None


@given(st.lists(st.text(max_size=30), max_size=6))
def test_a_phrase_gets_the_same_in_any_batch(topics, texts):
    together = topics.plausibilities(texts)
    assert together.shape == (len(texts), 10)
    for text, row in zip(texts, together, strict=True):
        assert topics.plausibilities([text])[0] == pytest.approx(row, abs=1e-4)
        assert len(topics.trace(text)) == len(text.split())


def test_classify_gives_a_record_for_each_line():
    records = list(
        map(
            json.loads,
            run("filter", "classify", "clinc", "-", stdin="\n".join([*REQUESTS, "", "hi"])).stdout.splitlines(),
        )
    )
    assert [record["label"] for record in records[:4]] == [*REQUESTS.values(), None]
    assert [len(record["trace"]) for record in records] == [9, 11, 7, 0, 1]


def test_keep_passes_a_line_on_at_once():
    command = [*COMMAND, "filter", "classify", "clinc", "-", "--keep", "travel"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(*REQUESTS, sep="\n", file=process.stdin, flush=True)
        assert process.stdout.readline() == "I would like a hotel room in Lisbon for two nights\n"
        process.stdin.close()
        assert process.stdout.read() == ""


def test_an_unsure_word_counts_as_unknown():
    words = [{"word": "my"}, {"word": "luggage", "confidence": 0.1}, {"word": "mortgage", "confidence": 0.9}]
    trace = run("filter", "classify", "clinc", "-", "--to", "trace", stdin=json.dumps({"final": words})).stdout
    assert trace.splitlines()[1] == "--- (luggage)  -*"


def test_evaluate_tells_known_classes_from_others(tmp_path):
    rows = [f'{label};"{text}"' for text, label in REQUESTS.items()] + ["none;xq zz", ";"]
    (tmp_path / "set.csv").write_bytes(("\ufeffLabel;Text\r\n" + "\r\n".join(rows)).encode())
    figures = json.loads(run("filter", "evaluate", "clinc", tmp_path / "set.csv").stdout)
    assert (figures["phrases"], figures["accuracy"], figures["out_of_scope_with_no_class"]) == (4, 1, 1)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "is empty"),
        ("class\ttext\na\tone\n", "has no column 'label'; its first line names 'class', 'text'"),
        ("label,text\na,one\n,two\n", "line 3: its label is empty"),
        ("A title\n\nlabel,text\na,one\nA,two\na,three\n", "two classes or more, and every label is 'a'"),
        ("label,text\na,one, two\nb,three\n", "line 2: has 3 cells"),
        ('label,text\na,"one\nb,two\n', "line 2: unexpected end of data"),
    ],
)
def test_a_bad_training_table_is_named(tmp_path, table, cause):
    (tmp_path / "set.csv").write_text(table)
    assert_one_line_error(run("filter", "train", "set.csv", "--out", "new.npz", cwd=tmp_path), "set.csv", cause)
    assert not (tmp_path / "new.npz").exists()


def test_a_quotation_mark_in_plain_tsv_swallows_no_line(tmp_path):
    (tmp_path / "set.tsv").write_text('label\ttext\ntravel\t"book a flight\ntravel\tto the hotel"\n')
    assert json.loads(run("filter", "evaluate", "clinc", tmp_path / "set.tsv").stdout)["phrases"] == 2


def test_a_model_of_the_other_kind_is_named():
    with pytest.raises(screen.ModelError, match="for analysing speech, and not for classifying topics"):
        screen.Filter(screen.__path__[0] + "/models/open.npz")


def test_the_topic_is_that_of_the_kept_words(with_topics, topics):
    utterance = with_topics.analyze("I need a recipe, uh, I mean a flight")
    assert utterance.clean == "I need a flight"
    assert utterance.topic.plausibilities == pytest.approx(topics.classify("I need a flight").plausibilities, abs=1e-3)
    assert "topic" not in screen.analyze("I need a flight").to_dict()


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_drafts_and_repairs_leave_a_stream_with_the_topic_of_its_file(with_topics, seed):
    words, stream, events = monologue(50, seed), with_topics.stream(), []
    for word in words:
        events += stream.update("my bank balance") + stream.push(word)
    events += stream.end()
    last = [event.topic for event in events if event.type == "topic"][-1]
    assert last.plausibilities == pytest.approx(with_topics.analyze(" ".join(words)).topic.plausibilities, abs=1e-3)
    assert last == events[-1].utterance.topic


async def test_the_sixth_worker_adds_the_topic_and_recovers(with_topics):
    with Cluster(parts=[*PARTS, "topic"], options=["--topics", "clinc"]) as cluster:
        await cluster.joined()
        async with cluster.connect() as client:
            remote, local = client.stream(), with_topics.stream()
            for at, word in enumerate(monologue(70)):
                if at == 60:
                    cluster.workers["topic"].kill()
                    cluster.start_worker("topic")
                await remote.push(word), local.push(word)
            got, expected = (await remote.end())[-1].utterance, local.end()[-1].utterance
    assert got.words == expected.words
    assert got.topic.plausibilities == pytest.approx(expected.topic.plausibilities, abs=1e-3)


def test_a_filter_can_be_pickled():
    topics = screen.Filter()
    assert pickle.loads(pickle.dumps(topics)).classify("book a flight") == topics.classify("book a flight")
