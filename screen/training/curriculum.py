"""Reads the public corpora, and mixes them anew for each epoch."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from random import Random

from screen.training.corpora import conllu, disfl_qa, slots, swda
from screen.training.corpora.wordnet import WordNet
from screen.training.disfluencies import Disfluencies
from screen.training.sentences import Sentence, fingerprint, keys, unlabelled
from screen.training.templates import LOOK_ALIKES, REQUESTS, Templates
from screen.training.vocabulary import Vocabulary


@dataclass
class Corpora:
    conversations: list[Sentence]
    """SwDA's slash units, with their repairs."""
    trees: list[Sentence]
    """SwDA's parsed sentences."""
    treebanks: list[Sentence]
    """GUM, and the development parts of STREUSLE and Universal PropBank."""
    atis: list[Sentence]
    sgd: list[Sentence]
    requests: list[Sentence]
    """CLINC's requests and Disfl-QA's fluent questions, which have no labels but that nothing is to be deleted."""
    corrections: list[Sentence]
    """Disfl-QA's disfluent questions."""
    held_out: set[str]

    @property
    def all(self) -> list[list[Sentence]]:
        return [getattr(self, field.name) for field in fields(self) if field.name != "held_out"]


def read_corpora(data: Path, wordnet: WordNet, held_out: Iterable[Sentence]) -> Corpora:
    """The training parts, less every sentence that is held out or stands in a development or test part."""
    atis = data / "atis.tar.xz"
    unseen = [
        *held_out,
        *slots.read_atis(atis, "dev"),
        *slots.read_atis(atis, "test"),
        *(question for pair in disfl_qa.read_pairs(data / "disfl-qa/dev.json.gz") for question in pair),
        *conllu.read_propbank(data / "up-english-ewt/en_ewt-up-test.conllu.gz", wordnet),
    ]
    fingerprints = set(map(fingerprint, unseen))

    def allowed(sentences: Iterable[Sentence], common_up_to: int = 0) -> list[Sentence]:
        return [s for s in sentences if s and (len(s) <= common_up_to or fingerprint(s) not in fingerprints)]

    questions = disfl_qa.read_pairs(data / "disfl-qa/train.json.gz")
    clinc = (data / "clinc/train.tsv").read_text("utf-8").splitlines()[1:]
    treebanks = [
        *conllu.read_gum(data / "gum.tar.xz", wordnet),
        *conllu.read_streusle(data / "streusle/streusle.ud_dev.conllulex.gz", wordnet),
        *conllu.read_propbank(data / "up-english-ewt/en_ewt-up-dev.conllu.gz", wordnet),
    ]
    return Corpora(
        # SwDA is split by conversation, and every conversation has its "yeah" and its "I see".
        conversations=allowed(swda.read_repairs(data / "swda.zip", swda.TRAIN), common_up_to=2),
        trees=allowed(swda.read_trees(data / "swda.zip", swda.TRAIN, wordnet), common_up_to=2),
        treebanks=allowed(treebanks),
        atis=allowed(slots.read_atis(atis, "train", conllu.read_plain(data / "ud-atis/en_atis-ud.conllu.gz", wordnet))),
        sgd=allowed(slots.read_sgd(data / "sgd/train.jsonl.gz")),
        requests=allowed([*(unlabelled(line.partition("\t")[2]) for line in clinc), *(pair[1] for pair in questions)]),
        corrections=allowed(disfl_qa.repairs(questions)),
        held_out=fingerprints,
    )


@dataclass(frozen=True)
class Mix:
    """How many times an epoch goes through each corpus, and how much is generated."""

    conversations: float = 0
    trees: float = 0
    treebanks: float = 0
    atis: float = 0
    sgd: float = 0
    requests: float = 0
    corrections: float = 0
    templates: float = 0
    """Sentences from the request templates, for each sentence of ATIS."""
    look_alikes: float = 0
    """Fluent sentences that look like repairs, for each sentence of ATIS."""
    repaired: float = 0
    """The share of the written sentences that get a slip and its repair."""


class Curriculum:
    def __init__(self, corpora: Corpora, vocabulary: Vocabulary, cities: list[str], random: Random) -> None:
        self._corpora = corpora
        self._random = random
        self._templates = Templates(cities, random)
        self._requests = [vocabulary.with_values(sentence) for sentence in corpora.requests]
        self._treebanks = [vocabulary.with_values(sentence) for sentence in corpora.treebanks]
        fluent = [*corpora.atis, *corpora.sgd, *self._requests, *self._generated(REQUESTS, 2)]
        self._disfluencies = Disfluencies(fluent, vocabulary, random)

    def epoch(self, mix: Mix) -> list[Sentence]:
        """Turns of one or more sentences."""
        corpora = self._corpora
        # These have real disfluencies, and their order is that of the conversation.
        spoken = [(corpora.conversations, mix.conversations), (corpora.trees, mix.trees)]
        turns = [turn for corpus, times in spoken for turn in self._sample(self._turns(corpus, 0.5), times)]
        written = [
            *self._sample(self._treebanks, mix.treebanks),
            *self._sample(corpora.atis, mix.atis),
            *self._sample(corpora.sgd, mix.sgd),
            *self._sample(self._requests, mix.requests),
            *self._generated(REQUESTS, mix.templates),
        ]
        said = [self._disfluencies.repaired(s) if self._random.random() < mix.repaired else s for s in written]
        said += self._generated(LOOK_ALIKES, mix.look_alikes) + self._sample(corpora.corrections, mix.corrections)
        said = [self._disfluencies.hesitant(s) if self._random.random() < 0.15 else s for s in said]
        self._random.shuffle(said)
        return turns + self._turns([s for s in said if fingerprint(s) not in corpora.held_out], 0.25)

    def _sample(self, sentences: list[Sentence], times: float) -> list[Sentence]:
        return sentences * int(times) + self._random.sample(sentences, int(times % 1 * len(sentences)))

    def _generated(self, templates: list[str], times: float) -> list[Sentence]:
        chosen = self._random.choices(templates, k=int(times * len(self._corpora.atis)))
        sentences = map(self._templates.sentence, chosen)
        return [_ended(sentence) for sentence in sentences if fingerprint(sentence) not in self._corpora.held_out]

    def _turns(self, sentences: list[Sentence], joining: float) -> list[Sentence]:
        """Joins some sentences to the one before, so that the networks learn to find where sentences begin."""
        turns: list[Sentence] = []
        joins = 0
        for sentence in sentences:
            if joins and len(turns[-1]) < 60:
                turns[-1] += _opening_an_utterance(sentence)
                joins -= 1
            else:
                turns.append(list(sentence))
                joins = self._random.choice([1, 1, 2, 3, 8]) if self._random.random() < joining / 2 else 0
        return turns


def _ended(sentence: Sentence) -> Sentence:
    asks = keys(sentence)[0] in ("is", "can", "could", "would", "will", "do", "did", "when", "where")
    return [*sentence[:-1], sentence[-1]._replace(text=sentence[-1].text + ("?" if asks else "."))]


def _opening_an_utterance(sentence: Sentence) -> Sentence:
    first = next((at for at, token in enumerate(sentence) if token.edit == "kept"), None)
    return [token._replace(boundary="utterance") if at == first else token for at, token in enumerate(sentence)]
