"""Makes fluent sentences disfluent, with the labels that undo it."""

from collections import defaultdict
from itertools import groupby, permutations, takewhile
from random import Random

from screen.training.asides import Asides
from screen.training.sentences import Sentence, Token, keys
from screen.training.stumbles import Stumble, Stumbles
from screen.training.templates import EDITING_TERMS, RESTART_TERMS
from screen.training.vocabulary import Vocabulary
from screen_modules.spelling import spell, split

_LONGEST_REPARANDUM = 12

Span = tuple[int, int]


class Disfluencies:
    def __init__(
        self, fluent: list[Sentence], corrections: list[Sentence], vocabulary: Vocabulary, random: Random
    ) -> None:
        """The slips are made of pieces of the `fluent` sentences, and of the `corrections` that people wrote."""
        self._random, self._words = random, vocabulary
        self.asides, self.stumbles = Asides(random), Stumbles(random.sample(fluent, len(fluent)), vocabulary, random)
        self._openings = [sentence[:7] for sentence in fluent]
        self._values: dict[str | None, list[Sentence]] = defaultdict(list)
        for sentence in fluent:
            for start, end in _value_spans(sentence):
                self._values[sentence[start].value].append(sentence[start:end])
        self._false_starts = [
            given_up
            for sentence in corrections
            if (given_up := list(takewhile(lambda token: token.edit != "kept", sentence)))
        ]
        self._their_terms = [
            " ".join(keys(run))
            for sentence in corrections
            for edit, run in groupby(sentence, lambda token: token.edit)
            if edit == "editing-term"
        ]

    def repaired(self, sentence: Sentence) -> Sentence:
        """The sentence with one slip and its repair."""
        stumbles = self.stumbles
        shares: dict[Stumble, float] = {
            stumbles.repetition: 5, stumbles.wrong_turn: 1.8, stumbles.fragment: 3.5, stumbles.omission: 1,
            stumbles.wrong_preposition: 1, self._wrong_value: 10, self._restart: 2,
        }  # fmt: skip
        (slip,) = self._random.choices(list(shares), list(shares.values()))
        anywhere = slip != stumbles.wrong_turn and self.asides.chance(0.7)
        return slip(sentence, self._random.randrange(len(sentence)) if anywhere else stumbles.place(sentence))

    def reworded(self, sentence: Sentence) -> Sentence:
        """With other nouns and adjectives, the same wherever a word comes again: no slip is to be learned by heart."""
        swaps = {
            key: self._random.choice(others)[-1].text.rstrip(",.?!")
            for key in dict.fromkeys(keys(sentence))
            if self.asides.chance(0.3) and (others := self._values.get(self._words.kind(key)))
        }
        return [
            token._replace(text=swaps[key] + token.text[len(token.text.rstrip(",.?!")) :])
            if (key := spell(token.text).key) in swaps and swaps[key] and token.edit in ("kept", "reparandum")
            else token
            for token in sentence
        ]

    def echoing(self, sentence: Sentence) -> Sentence:
        """Still fluent, with one word in the place of another like it: to say a word again is not yet to repair it."""
        words = keys(sentence)
        content = [at for at, word in enumerate(words) if self._words.kind(word) not in (None, "numeral")]
        pairs = [
            (one, other)
            for one, other in permutations(content[:8], 2)
            if 1 < abs(one - other) < 8 and self._words.are_alike(words[one], words[other])
        ]
        if not pairs:
            return sentence
        source, target = self._random.choice(pairs)
        before, _, after = split(sentence[target].text)
        return [*sentence[:target], Token(before + words[source] + after), *sentence[target + 1 :]]

    def after_a_false_start(self, question: Sentence) -> Sentence:
        """With the opening that the writer of another question gave up."""
        start = self._random.choice(self._false_starts or [[]])
        return start + question if start and start[-1].edit == "editing-term" else question

    def _wrong_value(self, sentence: Sentence, at: int) -> Sentence:
        spans = _value_spans(sentence)
        if not spans:
            return self.stumbles.repetition(sentence, at)
        asides, choice = self.asides, self._random.choice
        start, end = choice(spans)
        wrong = choice(self._values[sentence[start].value] or [sentence[start:end]])
        if keys(wrong) == keys(sentence[start:end]):
            return sentence
        wrong = [sentence[start]._replace(text=token.text, phrase_start=None, slot_start=None) for token in wrong]
        if asides.chance(0.12) and len(sentence) <= _LONGEST_REPARANDUM:
            first_try = sentence[:start] + wrong + sentence[end:]
            return asides.taken_back(first_try, asides.editing_term(RESTART_TERMS), ".") + sentence
        retraced = max(0, start - choice([0, 0, 0, 1, 1, 1, 2, 3]))
        overrun = sentence[end : end + choice([0] * 6 + [1, 1, 2])]
        unannounced = retraced < start and asides.chance(0.15)
        terms = self._their_terms if self._their_terms and asides.chance(0.25) else EDITING_TERMS
        between = asides.filler() if unannounced else asides.editing_term(terms)
        slip = asides.taken_back(sentence[retraced:start] + wrong + overrun, between)
        return sentence[:retraced] + slip + sentence[retraced:]

    def _restart(self, sentence: Sentence, _: int) -> Sentence:
        if len(sentence) < 4:
            return sentence
        asides = self.asides
        if asides.chance(0.3):
            opening = sentence[: self._random.randint(3, min(len(sentence) - 1, _LONGEST_REPARANDUM))]
            return asides.taken_back(opening, asides.editing_term(RESTART_TERMS), "?.") + sentence
        other = self._random.choice(self._openings)
        if len(other) < 5:
            return sentence
        # Only a sentence that was left unfinished is surely given up.
        opening = other[: self._random.randint(2, len(other) - 2)]
        return asides.taken_back(opening, asides.editing_term(RESTART_TERMS)) + sentence


def _value_spans(sentence: Sentence) -> list[Span]:
    runs = (list(run) for value, run in groupby(range(len(sentence)), lambda at: sentence[at].value) if value)
    return [(run[0], run[-1] + 1) for run in runs]
