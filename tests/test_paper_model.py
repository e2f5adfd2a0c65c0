import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import screen
from tests.support.speech import monologue

TABLE_3 = {
    "category.basic_sem": (17, 14, 17),
    "correction.basic_sem": (34, 8, 2),
    "category.abstract_sem": (17, 14, 15),
    "correction.abstract_sem": (30, 7, 2),
    "category.phrase_start": (13, 7, 1),
}


@pytest.fixture(scope="module")
def paper():
    return screen.Analyzer("paper")


@pytest.mark.parametrize("name", ["paper", "paper-37"])
def test_the_networks_have_the_shapes_of_table_3(name):
    weights = screen.Analyzer(name).model.weights
    for module, (inputs, hidden, outputs) in TABLE_3.items():
        first = "recurrent.weight_ih_l0" if module.startswith("category") else "hidden.weight"
        assert weights[f"{module}.{first}"].shape == (hidden, inputs)
        assert weights[f"{module}.output.weight"].shape == (outputs, hidden)


def test_it_analyses_the_papers_example(paper):
    utterance = paper.analyze("a train · from Regensburg to Dortmund · at Monday [mm] [ts] [u] · at Monday · morning")
    assert utterance.clean == "a train from Regensburg to Dortmund at Monday morning"
    assert [slot.role for slot in utterance.slots][-3:] == ["loc-from", "loc-to", "time-at"]
    assert paper.clean("the the track") == "the track"


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_its_stream_ends_as_its_file_does(paper, seed):
    words, stream = monologue(40, seed), paper.stream()
    events = [event for word in words for event in stream.update("to the") + stream.push(word)] + stream.end()
    committed = [(event.word.error, event.word.role) for event in events if event.type == "commit"]
    assert committed == [(word.error, word.role) for word in paper.analyze(" ".join(words)).words]
