"""Training itself, and that NumPy computes what PyTorch learned."""

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the extra `train`")

from safetensors.torch import save_file

import screen
from screen.training.batches import batches, repair_labels
from screen.training.corpora import swda
from screen.training.curriculum import read_corpora
from screen.training.networks import activations
from screen.training.pretrained import Pretrained
from screen.training.recipe import Recipe, Trainer
from screen.training.sentences import Token
from screen.turns import Turn
from screen_modules.categories import OUTPUTS
from screen_modules.messages import rows_of
from screen_modules.spelling import spell
from tests.support.cluster import assert_one_line_error, run
from tests.support.speech import monologue


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "we", "oslo", "train", "##s", "harbour", "the", "to"]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    table = torch.randn(len(pieces), 6, generator=torch.Generator().manual_seed(0))
    save_file({"embeddings.word_embeddings.weight": table}, folder / "model.safetensors")
    return folder


def test_numpy_and_pytorch_agree_in_every_part(data, wordnet, encoder):
    trainer = Trainer(read_corpora(data, wordnet, []), wordnet, Pretrained(str(encoder)), Recipe())
    for network in (trainer.front, trainer.correction, trainer.subclause, trainer.case_frame):
        network.eval().requires_grad_(False)
        for weights in network.parameters():
            weights += 0.05 * torch.randn_like(weights)
    analyzer = screen.Analyzer(trainer.model())
    words = [word for word in monologue(70) if spell(word).noise != "fragment"]
    (message,) = Turn(words, [(at + (at % 7 == 0) * 0.4, at + 1, None) for at in range(len(words))]).hypotheses()
    _, (answer,) = analyzer.advance([analyzer.initial], [message])
    plausibility = rows_of([answer.path.plausibility], 4)

    (batch,) = batches([list(map(Token, words))], trainer.vocabulary.entries, 1000, np.random.default_rng(0))
    batch.shape = torch.tensor([[spell(word).shape for word in words]], dtype=torch.float32)
    batch.pause = torch.tensor(plausibility[None, :, 0])
    batch.kept = torch.tensor([[error is None for error in answer.corrections.errors]])
    said = trainer.front(batch, forget=False)
    compared = {
        "speech": (said.predicted_scores, answer.path.predictions),
        "category": (said.category_scores, answer.categories.activations),
        "correction": (trainer.correction(batch, said)[0][:, :, -1], answer.corrections.activations),
        "subclause": (trainer.subclause(batch, said)[:, :, -1], answer.clauses.activations),
        "case_frame": (trainer.case_frame(batch, said)[:, :, -1], answer.slots.activations),
    }
    for part, (scores, computed) in compared.items():
        expected = activations(scores, OUTPUTS[part])[0].numpy()
        np.testing.assert_allclose(rows_of([computed], expected.shape[1]), expected, atol=1e-4, err_msg=part)


def test_a_reparandum_that_is_said_again_is_a_repetition():
    (sentence,) = swda.slash_units(
        "[ I + [ I + I ] ] saw [ a dog + {E no } a cat ] [ in + at ] [ the zoo + the zoo ] /"
    )
    assert [label for label in repair_labels(sentence) if label != "none"] == [
        *["word-repetition"] * 2,
        *["phrase-repair"] * 2,
        "editing-term",
        "word-repair",
        *["phrase-repetition"] * 2,
    ]


def test_train_learns_its_corpus_and_resumes_to_the_same_model(data, wordnet_folder, encoder, tmp_path):
    def train(out):
        options = [
            "--wordnet",
            wordnet_folder,
            "--encoder",
            encoder,
            "--checkpoints",
            tmp_path / "stages",
            "--epochs",
            25,
        ]
        return run("train", "--data", data, "--out", tmp_path / out, *options)

    assert "repairs: 100%" in train("first.npz").stderr
    utterance = screen.Analyzer(tmp_path / "first.npz").analyze("We, we wanted to drive to Oslo.")
    assert utterance.clean == "We wanted to drive to Oslo."
    assert (utterance.slots[-1].role, utterance.slots[-1].text) == ("loc-to", "to Oslo")

    (tmp_path / "stages/frames.pt").unlink()
    assert "repairs" not in train("second.npz").stderr
    assert (tmp_path / "second.npz").read_bytes() == (tmp_path / "first.npz").read_bytes()
    assert_one_line_error(train("first.npz"), "exists already")
    (tmp_path / "stages/categories.pt").write_text("something else")
    assert_one_line_error(train("third.npz"), "categories.pt: damaged")


def test_a_missing_corpus_is_named(wordnet_folder, tmp_path):
    assert_one_line_error(run("train", "--data", tmp_path, "--wordnet", wordnet_folder, cwd=tmp_path), "atis.tar.xz")
