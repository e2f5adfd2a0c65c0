"""Scores on the test parts of the public corpora."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from screen.analyzer import Analyzer
from screen.corpora import conllu, swda
from screen.corpora.mappings import ROLE_BY_THEIR_LABEL
from screen.corpora.sentences import Sentence
from screen.corpora.wordnet import WordNet
from screen.evaluation import whole_turns
from screen.evaluation.measures import Figures, f1, mean
from screen.evaluation.sets import Row, bare, score_set
from screen.output.mending import clause_starts

PROPBANK = "up-english-ewt/en_ewt-up-test.conllu.gz"
STREUSLE = "streusle/streusle.ud_test.conllulex.gz"
_CATEGORY_FIELDS = ("basic_syn", "abstract_syn", "basic_sem", "phrase_start", "role")


def score_corpora(analyzer: Analyzer, data: Path, wordnet: WordNet) -> Iterator[tuple[str, Figures]]:
    posts = [Row(text=text) for text in conllu.read_newsgroups(data / "en_ewt-ud-train.conllu.gz")]
    yield "newsgroups", score_set(analyzer, posts)
    yield "newsgroups-bare", score_set(analyzer, list(map(bare, posts)))
    yield "swda-test", score_sentences(analyzer, list(swda.read_trees(data / "swda.zip", swda.TEST, wordnet)))
    yield "streusle-test", score_sentences(analyzer, list(conllu.read_streusle(data / STREUSLE, wordnet)))
    yield "propbank-test", score_sentences(analyzer, list(conllu.read_propbank(data / PROPBANK, wordnet)))
    yield "streusle-test-roles", score_set(analyzer, streusle_roles(data))
    yield "propbank-test-roles", score_set(analyzer, propbank_roles(data))
    if (timed := data / "swbd-timed.tar.xz").exists():
        yield "swbd-timed-test", whole_turns.score_sides(analyzer, whole_turns.read_sides(timed))


def propbank_roles(data: Path) -> list[Row]:
    """The corpus's own labels, on each verb and on the head of each of its arguments that is no clause."""

    def label(word: conllu.Node) -> str | None:
        if word.upos == "VERB":
            return "V" if "V" in word.fields[11:] else None
        labels = [label for label in word.fields[11:] if label in ROLE_BY_THEIR_LABEL and label != "V"]
        return labels[0] if len(set(labels)) == 1 and word.head and word.head.upos == "VERB" else None

    return [_row(words, list(map(label, words))) for words in conllu.read_words(data / PROPBANK)]


def streusle_roles(data: Path) -> list[Row]:
    """The supersense of each preposition, on the word that it governs."""

    def label(word: conllu.Node) -> str | None:
        return next(
            (one.fields[13].lower() for one in word.dependents if one.relation == "case" and one.upos == "ADP"), None
        )

    return [_row(words, list(map(label, words))) for words in conllu.read_words(data / STREUSLE)]


def _row(words: list[conllu.Node], labels: list[str | None]) -> Row:
    texts: list[str] = []
    roles: list[str | None] = []
    for word, label in zip(words, labels, strict=True):
        role = ROLE_BY_THEIR_LABEL.get(label or "", "unscored")
        if word.glued and texts:
            texts[-1] += word.text
            roles[-1] = role if roles[-1] == "unscored" else roles[-1]
        else:
            texts.append(word.text)
            roles.append(role)
    return Row(text=" ".join(text.replace(" ", "") for text in texts), roles=roles)


def score_sentences(analyzer: Analyzer, sentences: Sequence[Sentence]) -> Figures:
    """The accuracy of each category on the words that are rightly kept, and the F1 of the clause boundaries."""
    sentences = [[token for token in sentence if len(token.text.split()) == 1] for sentence in sentences]
    pairs, openings = [], []
    for sentence, got in zip(
        sentences, analyzer.pipe(" ".join(token.text for token in s) for s in sentences), strict=True
    ):
        kept = [(token, word) for token, word in zip(sentence, got.words, strict=True) if token.edit == "kept"]
        opening = clause_starts(got.frames[1:])
        pairs += kept
        openings += [(token.boundary == "clause", word.id in opening) for token, word in kept]
    figures: Figures = {"utterances": len(sentences)}
    for name in _CATEGORY_FIELDS:
        labelled = [(token, word) for token, word in pairs if getattr(token, name) is not None]
        figures[name] = mean(getattr(token, name) == getattr(word, name) for token, word in labelled)
    return figures | f1("clauses", openings)
