"""Makes fluent sentences disfluent, with the labels that undo it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from random import Random

from screen.training.sentences import Sentence, Token, keys
from screen.training.templates import EDITING_TERMS, RESTART_TERMS, RESUMING_TERMS
from screen.training.vocabulary import Vocabulary
from screen_modules.spelling import spell, split

_FILLERS = ["uh"] * 6 + ["um"] * 6 + ["umm", "uhh", "er", "erm", "ah", "eh", "hmm", "mm", "[eh]", "[mm]", "[uh]"]
_PAUSES = ["·", "·", "...", "<sil>"]
_CONFUSED_WORDS = [("in", "at", "on"), ("to", "for", "with"), ("a", "the", "my")]
_ASIDE = Token("", "interjection", "nil", "interjection-group", "misc", True, None, "none", "noise")
_PAUSE = _ASIDE._replace(basic_syn="pause", phrase_start=False)
_LONGEST_REPARANDUM = 12

Span = tuple[int, int]


class Disfluencies:
    def __init__(self, fluent: Iterable[Sentence], vocabulary: Vocabulary, random: Random) -> None:
        self._random = random
        self._is_numeral, self._is_word = vocabulary.is_numeral, vocabulary.is_frequent
        self._openings: list[Sentence] = []
        self._values: dict[str | None, list[Sentence]] = defaultdict(list)
        for sentence in fluent:
            self._openings.append(sentence[:7])
            for start, end in _value_spans(sentence):
                self._values[sentence[start].value].append(sentence[start:end])

    def repaired(self, sentence: Sentence) -> Sentence:
        """The sentence with one slip and its repair."""
        shares = {
            self._repetition: 6,
            self._wrong_value: 10,
            self._restart: 2,
            self._fragment: 2.5,
            self._omission: 1,
            self._wrong_function_word: 0.4,
        }
        return self._random.choices(list(shares), list(shares.values()))[0](sentence)

    def hesitant(self, sentence: Sentence) -> Sentence:
        """The sentence with pauses or fillers, which must not be taken for signs of a repair."""
        said = list(sentence)
        pauses = self._chance(0.35)
        for _ in range(self._random.choice([1, 1, 2, 3]) + 2 * pauses):
            at = self._random.randint(0, len(said))
            said[at:at] = self._pause() if pauses else self._filler()
            if at and not pauses and self._chance(0.5):
                said[at - 1] = _punctuated(said[at - 1], ",")
        return said

    def _repetition(self, sentence: Sentence) -> Sentence:
        start = self._random.randrange(len(sentence))
        repeated = sentence[start : start + self._random.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5])]
        words = keys(repeated)
        # Said twice, these may well be meant twice.
        if all(self._is_numeral(word) or len(word) == 1 or word in ("very", "really", "had", "that") for word in words):
            return sentence
        between = self._editing_term(RESUMING_TERMS) if self._chance(0.1) else self._hesitation(0.35)
        if len(repeated) == 1 and repeated[0].basic_sem == "location":
            between = self._filler()
        again = self._taken_back(repeated, between) * self._random.choice([1] * 9 + [2])
        return sentence[:start] + again + sentence[start:]

    def _omission(self, sentence: Sentence) -> Sentence:
        """The speaker leaves a word out, and goes back for it: "a shirt, a blue shirt"."""
        start = self._random.randrange(len(sentence))
        meant = sentence[start : start + self._random.choice([3, 3, 4, 5])]
        if len(meant) < 3 or any(map(self._is_numeral, keys(meant))):
            return sentence
        missed = self._random.randrange(1, len(meant) - 1)
        between = self._editing_term(RESUMING_TERMS) if self._chance(0.15) else self._hesitation(0.6)
        return sentence[:start] + self._taken_back(meant[:missed] + meant[missed + 1 :], between) + sentence[start:]

    def _wrong_value(self, sentence: Sentence) -> Sentence:
        spans = _value_spans(sentence)
        if not spans:
            return self._repetition(sentence)
        start, end = self._random.choice(spans)
        wrong = self._random.choice(self._values[sentence[start].value] or [sentence[start:end]])
        if keys(wrong) == keys(sentence[start:end]):
            return sentence
        wrong = [sentence[start]._replace(text=token.text, phrase_start=None, slot_start=None) for token in wrong]
        if self._chance(0.12) and len(sentence) <= _LONGEST_REPARANDUM:
            first_try = sentence[:start] + wrong + sentence[end:]
            return self._taken_back(first_try, self._editing_term(RESTART_TERMS), ".") + sentence
        retraced = max(0, start - self._random.choice([0, 0, 0, 1, 1, 1, 2, 3]))
        overrun = sentence[end : end + self._random.choice([0] * 6 + [1, 1, 2])]
        unannounced = retraced < start and self._chance(0.15)
        between = self._filler() if unannounced else self._editing_term(EDITING_TERMS)
        slip = self._taken_back(sentence[retraced:start] + wrong + overrun, between)
        return sentence[:retraced] + slip + sentence[retraced:]

    def _restart(self, sentence: Sentence) -> Sentence:
        if len(sentence) < 4:
            return sentence
        if self._chance(0.3):
            opening = sentence[: self._random.randint(3, min(len(sentence) - 1, _LONGEST_REPARANDUM))]
            return self._taken_back(opening, self._editing_term(RESTART_TERMS), "?.") + sentence
        other = self._random.choice(self._openings)
        if len(other) < 5:
            return sentence
        # Only a sentence that was left unfinished is surely given up.
        opening = other[: self._random.randint(2, len(other) - 2)]
        return self._taken_back(opening, self._editing_term(RESTART_TERMS)) + sentence

    def _fragment(self, sentence: Sentence) -> Sentence:
        at = self._random.randrange(len(sentence))
        word = split(sentence[at].text)[1]
        if len(word) < 3 or not word.isalpha():
            return sentence
        retraced = max(0, at - self._random.choice([0, 0, 1, 1, 2]))
        piece = word[: self._random.randint(2, max(len(word) - 2, 2))]
        # Written without a hyphen, only a piece that is no word itself is surely broken off.
        if self._is_word(piece.lower()) or self._chance(0.35):
            piece = self._random.choice(
                [f"{word[: self._random.randint(1, len(word) - 2)]}-"] * 3 + [f"[{word[0].lower()}]"]
            )
        slip = self._taken_back([*sentence[retraced:at], sentence[at]], self._hesitation(0.3))
        slip[at - retraced] = _ASIDE._replace(text=piece, basic_syn=None, edit="reparandum")
        return sentence[:retraced] + slip + sentence[retraced:]

    def _wrong_function_word(self, sentence: Sentence) -> Sentence:
        words = keys(sentence[:-1])
        choices = [(at, group) for at, word in enumerate(words) for group in _CONFUSED_WORDS if at and word in group]
        if not choices:
            return sentence
        at, group = self._random.choice(choices)
        wrong = sentence[at]._replace(text=self._random.choice(group))
        return sentence[:at] + self._taken_back([wrong], self._hesitation(0.4)) + sentence[at:]

    def _taken_back(self, words: Sentence, between: Sentence, stops: str = "") -> Sentence:
        """The words as a reparandum, and what is said between them and the repair."""
        reparandum = [
            token._replace(edit="reparandum", value=None) if token.edit == "kept" else token for token in words
        ]
        before, word, _ = split(reparandum[-1].text)
        mark = self._random.choice([",", ",", ",", "", "", "...", "—", *stops * 6] if between else ["", "", ","])
        reparandum[-1] = reparandum[-1]._replace(text=before + word + mark if word else reparandum[-1].text)
        if between and mark:
            between = [*between[:-1], _punctuated(between[-1], self._random.choice([",", ",", "", *stops[-1:] * 2]))]
        return reparandum + between

    def _editing_term(self, terms: list[str]) -> Sentence:
        term = _ASIDE._replace(basic_syn=None, basic_sem=None, phrase_start=None, edit="editing-term")
        words = [term._replace(text=word) for word in self._random.choice(terms).split()]
        return self._hesitation(0.3) + words + self._hesitation(0.08)

    def _hesitation(self, chance: float) -> Sentence:
        said: Sentence = []
        while self._chance(chance):
            said += self._random.choice([self._filler, self._filler, self._filler, self._pause, self._broken_sound])()
            chance = 0.35
        return said

    def _filler(self) -> Sentence:
        return [_ASIDE._replace(text=self._random.choice(_FILLERS) + self._random.choice([",", ",", ""]))]

    def _pause(self) -> Sentence:
        return [_PAUSE._replace(text=self._random.choice(_PAUSES))] if self._chance(0.9) else self._broken_sound()

    def _broken_sound(self) -> Sentence:
        return [_ASIDE._replace(text=f"[{''.join(self._random.choices('stwufknd', k=self._random.randint(1, 2)))}]")]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _punctuated(token: Token, mark: str) -> Token:
    bare = token.text[-1].isalnum() and spell(token.text).noise != "pause"
    return token._replace(text=token.text + mark) if bare else token


def _value_spans(sentence: Sentence) -> list[Span]:
    runs = (list(run) for value, run in groupby(range(len(sentence)), lambda at: sentence[at].value) if value)
    return [(run[0], run[-1] + 1) for run in runs]
