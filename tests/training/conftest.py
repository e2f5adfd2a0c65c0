"""Tiny made-up corpora, in the published layouts."""

import csv
import gzip
import io
import json
import tarfile
import zipfile

import pytest

from screen.corpora.wordnet import WordNet

TREE = (
    "(S (EDITED (RM (-DFL- \\[)) (NP-SBJ (PRP We)) (, ,) (IP (-DFL- \\+))) (NP-SBJ (PRP we)) (VP (VBD wanted) "
    "(S (NP-SBJ (-NONE- *)) (VP (TO to) (VP (VB drive) (PP-DIR (TO to) (NP (NNP Oslo))) "
    "(PP-TMP (IN on) (NP (NNP Monday))) (SBAR-PRP (IN because) (S (NP-SBJ (PRP it)) "
    "(VP (VBD did) (RB n't) (VP (VB rain))))))))) (. .) (-DFL- E_S))"
)
CONLLU = """\
1 She she PRON PRP _ 2 nsubj _ _
2 cut cut VERB VBD _ 0 root _ _
3 the the DET DT _ 4 det _ _
4 ropes rope NOUN NNS _ 2 obj _ _
5 with with ADP IN _ 7 case _ _
6 a a DET DT _ 7 det _ _
7 knife knife NOUN NN _ 2 obl _ SpaceAfter=No
8 . . PUNCT . _ 2 punct _ _
"""
NOUNS = {"knife": 6, "rope": 6, "Oslo": 15, "Bergen": 15, "Monday": 28}


def conllu(text, extra_columns=0):
    return "".join("\t".join(line.split() + ["_"] * extra_columns) + "\n" for line in text.splitlines()) + "\n"


def write_tar(path, files):
    with tarfile.open(path, "w:xz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))


@pytest.fixture(scope="session")
def wordnet_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordnet")
    for suffix, words in {"noun": NOUNS, "verb": {"drive": 38, "cut": 35, "want": 37}, "adj": {}, "adv": {}}.items():
        (folder / f"data.{suffix}").write_text(
            "".join(f"{at} {words[word]} n 01 {word} 0 | gloss\n" for at, word in enumerate(words))
        )
        (folder / f"index.{suffix}").write_text(
            "".join(f"{word.lower()} n 1 0 1 0 {at}\n" for at, word in enumerate(words))
        )
        (folder / f"{suffix}.exc").write_text("did do\n" * (suffix == "verb"))
    return folder


@pytest.fixture(scope="session")
def wordnet(wordnet_folder):
    return WordNet(wordnet_folder)


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with zipfile.ZipFile(folder / "swda.zip", "w") as archive:
        for number, place in ((2001, "Oslo"), (4001, "Bergen")):
            table = io.StringIO()
            said = ["A", f"[ We, + we ] wanted to drive to {place}. /", TREE.replace("Oslo", place)]
            csv.writer(table).writerows([["caller", "text", "trees"], *[said, ["B", "{F Uh, } yeah. /", ""]] * 20])
            archive.writestr(f"swda/sw00utt/sw_0001_{number}.utt.csv", table.getvalue())
    tags = "O O B-fromloc.city_name B-depart_time.time_relative B-depart_time.time\n"
    atis = {
        "train": "flights from oslo after noon\n" * 30 + "flights from bergen after six\n",
        "dev": "flights from bergen after six\n",
        "test": "we would like to find a train from oslo to new york that makes a stop in san diego\n",
    }
    files = {f"atis/{split}/seq.in": text for split, text in atis.items()}
    write_tar(
        folder / "atis.tar.xz",
        files
        | {
            f"atis/{split}/seq.out": tags * text.count("\n") if split != "test" else "O " * 19
            for split, text in atis.items()
        },
    )
    write_tar(
        folder / "gum.tar.xz",
        {
            "dep/GUM_news_one.conllu": conllu(CONLLU) * 5,
            "dep/GUM_fiction_two.conllu": conllu(CONLLU.replace("She", "They")),
        },
    )
    timed = [
        ("we", "PRP", '<rms id="1"/><tc/>'),
        ("uh", "UH", "<e/>"),
        ("we", "PRP", ""),
        ("dont", "VBPRB", ""),
        ("$unc$know", "VB", "<ct/>"),
        ("yeah", "UH", "<tt/>"),
    ]
    side = "".join(f"(1:0:{at})\t{at}\t{at + 1}\t{word}\t{tag}\t{tags}\n" for at, (word, tag, tags) in enumerate(timed))
    write_tar(folder / "swbd-timed.tar.xz", {"swbd_disf_test_partial_data_timings.csv": f"Speaker: 4008A\n{side}"})
    turn = {"text": "Go to Oslo, Norway. Thanks!", "slots": [{"slot": "location", "start": 6, "end": 18}]}
    question = {"disfluent": "Who built uh no who owns the mill?", "original": "Who owns the mill?"}
    zipped = {
        "sgd/train.jsonl.gz": json.dumps(turn),
        "disfl-qa/train.json.gz": json.dumps({"1": question}),
        "disfl-qa/dev.json.gz": "{}",
        "ud-atis/en_atis-ud.conllu.gz": "",
        "streusle/streusle.ud_dev.conllulex.gz": conllu(CONLLU, 9),
        "streusle/streusle.ud_test.conllulex.gz": conllu(CONLLU.replace("She", "He"), 9),
        "up-english-ewt/en_ewt-up-dev.conllu.gz": conllu(CONLLU, 2),
        "up-english-ewt/en_ewt-up-test.conllu.gz": conllu(CONLLU.replace("She", "He"), 2).replace(
            "nsubj\t_\t_\t_\t_", "nsubj\t_\t_\t_\tARG0"
        ),
    }
    for name, text in zipped.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(gzip.compress(text.encode()))
    (folder / "clinc").mkdir()
    (folder / "clinc/train.tsv").write_text("label\ttext\nhome\tput two ropes on my list\nhome\tplay some music\n")
    return folder
