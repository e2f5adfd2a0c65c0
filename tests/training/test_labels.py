"""The corpus readers and the generators, which need no PyTorch."""

import json
from random import Random

import pytest

from screen.training.corpora import conllu, disfl_qa, slots, swda
from screen.training.curriculum import read_corpora
from screen.training.disfluencies import Disfluencies
from screen.training.sentences import keys, unlabelled
from screen.training.templates import LOOK_ALIKES, REQUESTS, Templates
from screen.training.vocabulary import build_vocabulary
from screen_modules.categories import ABSTRACT_SEM
from tests.support.cluster import run


def slots_of(sentence):
    return " ".join(
        "|| " * (token.boundary == "clause") + f"[{token.role}] " * bool(token.slot_start) + token.text
        for token in sentence
    )


def edits_of(sentence):
    return " ".join(token.text + f"~{token.edit[0]}" * (token.edit != "kept") for token in sentence)


@pytest.mark.parametrize(
    ("markup", "units"),
    [
        ("[ I, + {F uh, } {E I mean, } we ] went. / Yes. /", ["I,~r uh,~n I~e mean,~e we went.", "Yes."]),
        ("[ [ a, + a ] + the ] do- dog -/", ["a,~r a~r the do-~n dog"]),
        ("{D Well, } [ it + it ] {D you know } is /", ["Well, it~r it you know is"]),
    ],
)
def test_swda_markup(markup, units):
    assert list(map(edits_of, swda.slash_units(markup))) == units


def test_a_tree_becomes_flat_labels(data, wordnet):
    (sentence,) = swda.read_trees(data / "swda.zip", swda.TRAIN, wordnet)
    assert slots_of(sentence) == (
        "[agent] We, [agent] we [aux-action] wanted [aux-action] to [action] drive [loc-to] to Oslo "
        "[time-at] on Monday || [misc] because [agent] it [aux-action] didn't [action] rain."
    )
    assert edits_of(sentence[:2]) == "We,~r we"
    assert [token.basic_sem for token in sentence[4:9]] == ["move", "destination", "location", "here", "time"]


def test_dependencies_become_flat_labels(data, wordnet):
    sentence = next(conllu.read_gum(data / "gum.tar.xz", wordnet))
    assert slots_of(sentence) == "[agent] She [action] cut [object] the ropes [instrument] with a knife."
    assert [token.abstract_syn for token in sentence[3:5]] == ["noun-group", "prepositional-group"]


def test_a_slot_takes_in_its_preposition(data):
    assert (
        slots_of(next(slots.read_atis(data / "atis.tar.xz", "train")))
        == "flights [loc-from] from oslo [time-from] after noon"
    )
    assert list(map(slots_of, slots.read_sgd(data / "sgd/train.jsonl.gz"))) == [
        "Go [loc-to] to Oslo, Norway.",
        "Thanks!",
    ]


def test_a_corrected_question_is_aligned_with_its_fluent_form(data):
    (sentence,) = disfl_qa.repairs(disfl_qa.read_pairs(data / "disfl-qa/train.json.gz"))
    assert edits_of(sentence) == "Who~r built~r uh~n no~e who owns the mill?"


def test_no_evaluation_sentence_is_trained_on(data, wordnet):
    corpora = read_corpora(data, wordnet, [unlabelled("Play some music!")])
    words = {word for corpus in corpora.all for sentence in corpus for word in keys(sentence)}
    assert {"oslo", "list"} <= words
    assert not {"bergen", "music"} & words


def test_a_generated_disfluency_deletes_back_to_its_sentence(wordnet):
    random = Random(1)
    templates = Templates(["oslo", "new york"], random)
    fluent = [templates.sentence(template) for template in (REQUESTS + LOOK_ALIKES) * 10]
    assert {token.role for sentence in fluent for token in sentence} == {*ABSTRACT_SEM, None}
    assert not any(set("[]{}|") & set(token.text) for sentence in fluent for token in sentence)
    disfluencies = Disfluencies(fluent, build_vocabulary(fluent, wordnet, []), random)
    said = [disfluencies.hesitant(disfluencies.repaired(sentence)) for sentence in fluent]
    assert [keys(token for token in one if token.edit == "kept") for one in said] == list(map(keys, fluent))
    assert sum(any(token.edit == "reparandum" for token in one) for one in said) > len(said) / 2


def test_evaluate_scores_the_corporas_test_parts(data, wordnet_folder):
    scored = [
        json.loads(line) for line in run("evaluate", "--data", data, "--wordnet", wordnet_folder).stdout.splitlines()
    ]
    assert [figures["set"] for figures in scored] == ["swda-test", "streusle-test", "propbank-test"]
    assert all(figures["basic_syn"] > 0.8 for figures in scored)
