"""Varies a table's examples as callers do: other values, corrections, rejections, bare answers and fillers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random

from screen.domains.examples import Example, Piece
from screen.domains.spoken_values import spoken_value
from screen_modules.messages import ValueType

_TERMS = [
    *["no"] * 5, *["sorry", "i mean"] * 3, *["no wait", "or rather", "actually", "make that"] * 2, "no sorry", "wait",
    "sorry i mean", "i meant", "no make that", "actually make it", "oh no", "no no", "correction",
    "oops", "actually no",
]  # fmt: skip
_OPENINGS = ["no"] * 3 + "actually; sorry; no i said; make that; make it; yes; um; it's; let's say".split("; ")
_AFTER_A_VALUE = ["not", "not", "and not", "instead of", "rather than"]
_FILLERS = ["uh", "um", "er"]
_PREPOSITIONS = frozenset("for at on in to from by with of until".split())
_PUNCTUATION = ",.?!;:"


class Variants:
    def __init__(self, examples: Sequence[Example], types: Mapping[str, ValueType], random: Random) -> None:
        self._types, self._random = types, random
        self._values: dict[tuple[str | None, str], list[tuple[str, ...]]] = defaultdict(list)
        """By intent and slot. Under None stand those of all the intents."""
        for example in examples:
            for words, slot, _ in example.pieces:
                for intent in (example.intent, None) if slot else ():
                    self._values[intent, slot or ""].append(_unpunctuated(words))

    def __call__(self, example: Example) -> Example:
        pieces = [self._swapped(piece, example.intent) if self._chance(0.5) else piece for piece in example.pieces]
        example = example._replace(pieces=pieces)
        if values := [at for at, piece in enumerate(pieces) if piece.slot]:
            changes = [self._corrected, self._rejected, self._corrected_later, self._bare_answer, self._undecided, None]
            if change := self._random.choices(changes, [22, 12, 4, 5, 2, 55])[0]:
                example = change(example, self._random.choice(values))
        if self._chance(0.05):
            at = self._random.randint(0, len(example.pieces))
            example.pieces.insert(at, Piece((self._random.choice(_FILLERS) + self._random.choice([",", ""]),)))
        return _as_recognized(example) if self._chance(0.3) else example

    def _corrected(self, example: Example, at: int) -> Example:
        """ "for two, no, three", or "for two, no, for three"."""
        pieces = example.pieces
        wrong = self._other(pieces[at], example.intent)._replace(withdrawn=True)
        again = _lead_in(pieces, at) if self._chance(0.3) else []
        return example._replace(pieces=[*pieces[:at], *self._with_a_term([wrong]), *again, *pieces[at:]])

    def _corrected_later(self, example: Example, at: int) -> Example:
        """ "for two at seven, no, for three". The first value is too far back for the network, so a rule drops it."""
        pieces = example.pieces
        if at == len(pieces) - 1:
            return example
        correction = [*_lead_in(pieces, at), self._other(pieces[at], example.intent)]
        return example._replace(pieces=self._with_a_term(pieces) + correction)

    def _rejected(self, example: Example, at: int) -> Example:
        """ "not two, three", "not two but three", "three, not two", or only "not two"."""
        pieces, comma = example.pieces, self._random.choice([",", ",", ""])
        right, wrong = pieces[at], self._other(pieces[at], example.intent)._replace(withdrawn=True)
        negated = [Piece(("not",)), *(_lead_in(pieces, at) if self._chance(0.25) else [])]
        (said,) = self._random.choices(
            [
                [*negated, _ending(wrong, comma), right],
                [*negated, wrong, Piece(("but",)), right],
                [_ending(right, comma), Piece(tuple(self._random.choice(_AFTER_A_VALUE).split())), wrong],
                [*negated, wrong],
            ],
            [5, 1, 2, 1],
        )
        if self._chance(0.5):
            return Example(None, (right.slot or "",) * self._chance(0.5), said)
        return example._replace(pieces=[*pieces[:at], *said, *pieces[at + 1 :]])

    def _undecided(self, example: Example, at: int) -> Example:
        """ "two or three", which is no correction."""
        pieces = example.pieces
        other = [self._other(pieces[at], example.intent), Piece(("or",))]
        return example._replace(pieces=[*pieces[:at], *other, *pieces[at:]])

    def _bare_answer(self, example: Example, at: int) -> Example:
        value, is_asked = example.pieces[at], self._chance(0.6)
        opening = self._random.choice(_OPENINGS) + self._random.choice([",", ""])
        pieces = [Piece(tuple(opening.split()))] if self._chance(0.3) or not is_asked else []
        pieces += _lead_in(example.pieces, at) if self._chance(0.3) else []
        return Example(None, (value.slot or "",) * is_asked, [*pieces, value])

    def _with_a_term(self, pieces: list[Piece]) -> list[Piece]:
        comma = self._random.choice([",", ",", ""])
        term = self._random.choice(_TERMS) + self._random.choice([comma, comma, ""])
        filler = [self._random.choice(_FILLERS) + self._random.choice([comma, ""])] * self._chance(0.25)
        return [*pieces[:-1], _ending(pieces[-1], comma), Piece((*filler, *term.split()))]

    def _swapped(self, piece: Piece, intent: str | None) -> Piece:
        last = piece.words[-1]
        return _ending(self._other(piece, intent), last[len(last.rstrip(_PUNCTUATION)) :]) if piece.slot else piece

    def _other(self, piece: Piece, intent: str | None) -> Piece:
        slot = piece.slot or ""
        made_up = self._chance(0.25) and spoken_value(self._types[slot], self._random)
        values = self._values[intent if self._chance(0.8) else None, slot]
        return Piece(tuple(made_up.split()) if made_up else self._random.choice(values), slot)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _lead_in(pieces: list[Piece], at: int) -> list[Piece]:
    """The preposition before a value, if there is one."""
    word = pieces[at - 1].words[-1].lower() if at and not pieces[at - 1].slot else ""
    return [Piece((word,))] * (word in _PREPOSITIONS)


def _unpunctuated(words: tuple[str, ...]) -> tuple[str, ...]:
    return *words[:-1], words[-1].rstrip(_PUNCTUATION) or words[-1]


def _ending(piece: Piece, mark: str) -> Piece:
    *words, last = _unpunctuated(piece.words)
    return piece._replace(words=(*words, last + mark))


def _as_recognized(example: Example) -> Example:
    """In lower case, with no punctuation."""
    pieces = [
        piece._replace(words=tuple(word.lower().rstrip(_PUNCTUATION) or word for word in piece.words))
        for piece in example.pieces
    ]
    return example._replace(pieces=pieces)
