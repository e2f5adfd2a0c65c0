"""Sentences made from templates.toml."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from random import Random
from string import ascii_lowercase

from screen.corpora.mappings import WORDS
from screen.corpora.sentences import Sentence, Token

_FILE = tomllib.loads(files(__package__).joinpath("templates.toml").read_text("utf-8"))
_DIGITS = "zero one two three four five six seven eight nine".split()
_NUMBERS = [*_DIGITS[1:], *"ten eleven twelve fifteen twenty thirty forty fifty".split(), "twenty five", "two hundred"]
_SLOT = re.compile(r"\[([a-z-]+)\](\??)")
_VALUE = re.compile(r"\{(\w+)\}(\W*)")
_SAME_VALUE = re.compile(r"\{(\w+)=\}")
_BASIC_SEM = {value: sem for sem, values in _FILE["basic_sem_by_value"].items() for value in values.split()}
_DETERMINERS = {"an", "my", "our", "some"}
_PHRASE = re.compile(rf"\{{({'|'.join(_FILE['phrases'])})\}}")
_SEQUENCES = ("digits", "letters", "symbols", "doubled", "double_name")


def _listed(values: str) -> list[str]:
    return [value.strip() for value in values.split(";")]


REQUESTS: list[str] = _FILE["requests"].strip().splitlines()
LOOK_ALIKES: list[str] = _FILE["look_alikes"].strip().splitlines()
CHAT: list[str] = _FILE["chat"].strip().splitlines()
INQUIRIES: list[str] = _FILE["inquiries"].strip().splitlines()
TERMS = {kind: _listed(terms) for kind, terms in _FILE["terms"].items()}
ANSWERS = {act: _listed(phrases) for act, phrases in _FILE["answers"].items()}
HOMOGRAPHS = {kind: _listed(words) for kind, words in _FILE["homographs"].items()}
FOREIGN: list[list[str]] = [words.split() for words in _FILE["foreign"].values()]


class Templates:
    def __init__(self, random: Random, more_values: dict[str, list[str]]) -> None:
        self._values = {
            name: _listed(values) + more_values.get(name, [])
            for name, values in (_FILE["values"] | _FILE["phrases"]).items()
        }
        self._random = random

    def sentence(self, template: str) -> Sentence:
        sentence: Sentence = []
        # {name=} is the same value wherever it stands in one sentence.
        for name in dict.fromkeys(_SAME_VALUE.findall(template)):
            template = template.replace(f"{{{name}=}}", self._value(name))
        while _PHRASE.search(template):
            template = _PHRASE.sub(lambda phrase: self._value(phrase[1]), template)
        role, opens, left_out, boundary = None, False, False, "none"
        for piece in template.split():
            if slot := _SLOT.fullmatch(piece):
                role, opens, left_out = slot[1], True, bool(slot[2]) and self._random.random() < 0.5
            elif piece == "||":
                boundary = "clause"
            elif not left_out:
                for token in self._words(piece, None):
                    sentence.append(
                        token._replace(role=role, slot_start=opens, phrase_start=opens, boundary=boundary)
                        if role
                        else token
                    )
                    opens, boundary = False, "none"
        return sentence

    def _words(self, piece: str, kind: str | None) -> Iterator[Token]:
        if value := _VALUE.fullmatch(piece):
            kind = value[1]
            *tokens, last = (token for word in self._value(value[1]).split() for token in self._words(word, kind))
            yield from (*tokens, last._replace(text=last.text + value[2]))
        elif (word := self._random.choice(piece.split("|"))) in WORDS["lead-in"] | _DETERMINERS or not kind:
            yield Token(word)
        else:
            syn = "numeral" if kind in ("digits", "number") else None
            swappable = kind not in (*_SEQUENCES, "excuse")
            yield Token(word, basic_syn=syn, basic_sem=_BASIC_SEM.get(kind), value=kind if swappable else None)

    def _value(self, name: str) -> str:
        choice, between = self._random.choice, self._random.randint
        match name:
            case "digits":
                return self._sequence(choice([_DIGITS, [*_DIGITS[1:], "oh"], list("0123456789"), _NUMBERS]))
            case "letters":
                return self._sequence(list(ascii_lowercase))
            case "symbols":
                repeated = [choice(self._values["symbol"])] * choice([2, 2, 3])
                return " ".join([*choice([[], [self._value("noun")], [choice(ascii_lowercase)]]), *repeated])
            case "double_name":
                return choice([choice(self._values[name]), " ".join([choice(self._values["city"])] * 2)])
            case "number":
                return choice([choice(_NUMBERS), choice(_DIGITS[1:]), str(between(2, 12)), str(between(2, 500))])
            case "clock":
                hour = choice([choice(_NUMBERS[:12]), str(between(1, 12))])
                tail = choice([":30", ":15 pm", "45 am", "20"] if hour.isdigit() else [" thirty", " fifteen"])
                return hour + choice(["", "", "", " am", " pm", " o'clock", tail])
        return choice(self._values[name])

    def _sequence(self, symbols: list[str]) -> str:
        """Dictated symbols, in which repeats of one symbol and of a group are common."""
        said = [self._random.choice(symbols)]
        for _ in range(self._random.randint(1, 8)):
            said += self._random.choice([said[-1:], said[-2:], *([self._random.choice(symbols)] for _ in range(3))])
        commas = self._random.choice([0, 0, 0.3, 1])
        return " ".join(symbol + "," * (self._random.random() < commas) for symbol in said).rstrip(",")
