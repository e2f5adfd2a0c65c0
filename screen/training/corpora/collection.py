"""The public corpora together, without the sentences that must stay unseen."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path

from screen.training.corpora import conllu, disfl_qa, slots, swda
from screen.training.corpora.wordnet import WordNet
from screen.training.sentences import Sentence, fingerprint, unlabelled

_SPOKEN_GENRES = {"conversation", "court", "interview", "vlog"}
_COMMERCIAL_GENRES = {*_SPOKEN_GENRES, "academic", "bio", "news", "speech", "textbook", "voyage"}
"""Those whose texts are under CC BY or CC BY-SA, or in the public domain."""


@dataclass
class Corpora:
    conversations: list[Sentence] = field(default_factory=list)
    """SwDA's slash units, with their repairs."""
    trees: list[Sentence] = field(default_factory=list)
    """SwDA's parsed sentences."""
    treebanks: list[Sentence] = field(default_factory=list)
    """GUM, and the development parts of STREUSLE and Universal PropBank."""
    transcripts: list[Sentence] = field(default_factory=list)
    """GUM's spoken genres, where they must stand in for SwDA."""
    atis: list[Sentence] = field(default_factory=list)
    sgd: list[Sentence] = field(default_factory=list)
    requests: list[Sentence] = field(default_factory=list)
    """CLINC's requests and Disfl-QA's fluent questions, which have no labels but that nothing is to be deleted."""
    corrections: list[Sentence] = field(default_factory=list)
    """Disfl-QA's disfluent questions."""
    own: list[Sentence] = field(default_factory=list)
    """The user's."""
    rehearsal: list[Sentence] = field(default_factory=list)
    """Generated sentences, labelled by the model that is to learn the user's."""
    cities: list[str] = field(default_factory=list)
    held_out: set[str] = field(default_factory=set)

    @property
    def all(self) -> list[list[Sentence]]:
        return [getattr(self, field.name) for field in fields(self) if field.type == list[Sentence]]


def read_corpora(data: Path, wordnet: WordNet, held_out: Iterable[Sentence], commercial: bool = False) -> Corpora:
    """The training parts, less every sentence that is held out or stands in a development or test part.

    With `commercial`, the corpora whose licences do not allow such use are not even opened.
    """
    atis = data / "atis.tar.xz"
    unseen = [
        *held_out,
        *(() if commercial else (*slots.read_atis(atis, "dev"), *slots.read_atis(atis, "test"))),
        *(question for pair in disfl_qa.read_pairs(data / "disfl-qa/dev.json.gz") for question in pair),
        *conllu.read_propbank(data / "up-english-ewt/en_ewt-up-test.conllu.gz", wordnet),
    ]
    fingerprints = set(map(fingerprint, unseen))

    def allowed(sentences: Iterable[Sentence], common_up_to: int = 0) -> list[Sentence]:
        return [s for s in sentences if s and (len(s) <= common_up_to or fingerprint(s) not in fingerprints)]

    questions = disfl_qa.read_pairs(data / "disfl-qa/train.json.gz")
    clinc = (data / "clinc/train.tsv").read_text("utf-8").splitlines()[1:]
    treebanks = [
        *conllu.read_gum(data / "gum.tar.xz", wordnet, _COMMERCIAL_GENRES if commercial else None),
        *conllu.read_streusle(data / "streusle/streusle.ud_dev.conllulex.gz", wordnet),
        *conllu.read_propbank(data / "up-english-ewt/en_ewt-up-dev.conllu.gz", wordnet),
    ]
    corpora = Corpora(
        treebanks=allowed(treebanks),
        sgd=allowed(slots.read_sgd(data / "sgd/train.jsonl.gz")),
        requests=allowed([*(unlabelled(line.partition("\t")[2]) for line in clinc), *(pair[1] for pair in questions)]),
        corrections=allowed(disfl_qa.repairs(questions)),
        cities=[name.replace("_", " ") for name, category in wordnet.names.items() if category == "location"],
        held_out=fingerprints,
    )
    if commercial:
        corpora.transcripts = allowed(conllu.read_gum(data / "gum.tar.xz", wordnet, _SPOKEN_GENRES))
    else:
        # SwDA is split by conversation, and every conversation has its "yeah" and its "I see".
        corpora.conversations = allowed(swda.read_repairs(data / "swda.zip", swda.TRAIN), common_up_to=2)
        corpora.trees = allowed(swda.read_trees(data / "swda.zip", swda.TRAIN, wordnet), common_up_to=2)
        parsed = conllu.read_plain(data / "ud-atis/en_atis-ud.conllu.gz", wordnet)
        corpora.atis = allowed(slots.read_atis(atis, "train", parsed))
    return corpora
