"""The slips that a speaker hardly notices: repeats, broken words, words left out, and turns of phrase given up."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from random import Random

from screen.corpora.sentences import Sentence, Token, is_fluent, keys
from screen.training.asides import ASIDE, Asides
from screen.training.templates import TERMS
from screen.training.vocabulary import Vocabulary
from screen_modules.spelling import spell, split

_MEANT_TWICE = ("very", "really", "had", "that")
_OPENERS = {"and", "but", "so", "well", "oh", "yeah", "because", "then", "hey", "please", "okay"}
_SUBJECTS = {"i", "we", "you", "he", "she", "they", "it", "that", "there"}
_CLITICS = {"i": "'m 've", "we": "'re 've", "you": "'re", "they": "'re 've"}
_CONFUSED = {"in": "at on", "at": "in on", "on": "in at", "to": "for with", "for": "to with"}
_MOST_CONTINUATIONS = 5000

Stumble = Callable[[Sentence, int], Sentence]
"""Gives the sentence with a slip at a position, or as it is where that slip cannot be told from fluent speech."""


class Stumbles:
    def __init__(self, fluent: Iterable[Sentence], vocabulary: Vocabulary, random: Random) -> None:
        self._random, self._asides, self._words = random, Asides(random), vocabulary
        self._continuations: dict[str, list[tuple[Sentence, int]]] = defaultdict(list)
        """By the word before them."""
        for sentence in fluent:
            for at in range(len(sentence) - 2):
                if len(known := self._continuations[_word_before(sentence, at)]) < _MOST_CONTINUATIONS:
                    known.append((sentence, at))

    def spontaneous(self, sentence: Sentence) -> Sentence:
        """With slips as they fall in conversation: mostly where a clause or a phrase opens."""
        shares: dict[Stumble, float] = {
            self.repetition: 12, self.wrong_turn: 7, self._contraction: 1.5, self.omission: 0.4, self.fragment: 0.7,
        }  # fmt: skip
        for _ in range(self._random.choice([1, 1, 1, 2, 2, 3][: 2 + len(sentence) // 3])):
            sentence = self._random.choices(list(shares), list(shares.values()))[0](sentence, self.place(sentence))
        return sentence

    def left_unfinished(self, sentence: Sentence) -> Sentence:
        """What nothing replaces is not taken back."""
        if len(sentence) < 4 or not is_fluent(sentence):
            return sentence
        return sentence[: self._random.randrange(2, len(sentence))] + self._asides.hesitation(0.5)

    def place(self, sentence: Sentence) -> int:
        odds = [
            (token.edit == "kept")
            * (
                1
                + 4 * self._words.is_function_word(key)
                + 6 * (key in _SUBJECTS)
                + 6 * (not _word_before(sentence, at))
            )
            + 1e-6
            for at, (token, key) in enumerate(zip(sentence, keys(sentence), strict=True))
        ]
        return self._random.choices(range(len(sentence)), odds)[0]

    def repetition(self, sentence: Sentence, at: int) -> Sentence:
        repeated = sentence[at : at + self._random.choice([1] * 8 + [2] * 4 + [3, 3, 4, 5])]
        words = keys(repeated)
        spelled = len(words[0]) == 1 and (words[0] not in "ai" or len(_key(sentence, at + 1)) < 2)
        if spelled or all(self._words.is_numeral(word) or word in _MEANT_TWICE for word in words):
            return sentence
        between = self._between()
        if len(words) == 1 and (repeated[0].basic_sem == "location" or self._words.may_be_a_name(words[0])):
            between = self._asides.filler()
        again = self._asides.taken_back(repeated, between) * self._random.choice([1] * 32 + [2] * 6 + [3, 3, 4, 6])
        return sentence[:at] + again + sentence[at:]

    def omission(self, sentence: Sentence, at: int) -> Sentence:
        """The speaker leaves a word or two out, and goes back for them: "a shirt, a blue shirt"."""
        meant = sentence[at : at + self._random.choice([3, 3, 4, 5, 6])]
        if len(meant) < 3 or any(map(self._words.is_numeral, keys(meant))):
            return sentence
        missed = self._random.randrange(1, len(meant) - 1)
        first_try = meant[:missed] + meant[min(missed + self._random.choice([1, 1, 2]), len(meant) - 1) :]
        return sentence[:at] + self._asides.taken_back(first_try, self._between(0.5)) + sentence[at:]

    def fragment(self, sentence: Sentence, at: int) -> Sentence:
        word = split(sentence[at].text)[1]
        if len(word) < 3 or not word.isalpha():
            return sentence
        retraced = max(0, at - self._random.choice([0, 0, 0, 1, 1, 2]))
        piece = word[: self._random.randint(1, max(len(word) - 2, 2))]
        # Written without a hyphen, the "to" of "to today" is a word like any other, and one letter is an initial.
        if len(piece) == 1 or self._words.is_function_word(piece.lower()) or self._asides.chance(0.35):
            piece = self._random.choice([f"{piece}-"] * 3 + [f"[{word[0].lower()}]"])
        slip = self._asides.taken_back(sentence[retraced : at + 1], self._asides.hesitation(0.25))
        slip[at - retraced] = ASIDE._replace(text=piece, basic_syn=None, edit="reparandum")
        return sentence[:retraced] + slip * self._random.choice([1] * 7 + [2]) + sentence[retraced:]

    def wrong_preposition(self, sentence: Sentence, _: int) -> Sentence:
        """After a noun, where "in at" cannot be the "in" of "check in" and then an "at"."""
        words = keys(sentence)
        places = [at for at in range(1, len(words) - 1) if words[at] in _CONFUSED and self._words.kind(words[at - 1])]
        if not places:
            return sentence
        at = self._random.choice(places)
        wrong = sentence[at]._replace(text=self._random.choice(_CONFUSED[words[at]].split()))
        return sentence[:at] + self._asides.taken_back([wrong], self._between()) + sentence[at:]

    def wrong_turn(self, sentence: Sentence, at: int) -> Sentence:
        """The speaker goes on as another sentence does after the same word, breaks off, and goes back."""
        opens = not _word_before(sentence, at)
        retraced = 0 if opens else self._random.choice([0, 1, 1, 1, 2, 2, 3])
        turn = min(at + retraced + self._random.choice([0, 0, 1, 2]) * opens, len(sentence) - 1)
        for _ in range(8):
            other, start = self._random.choice(self._continuations.get(_word_before(sentence, turn)) or [([], 0)])
            length = self._random.choice([1, 1, 1, 2, 2, 3, 4]) if opens or retraced else 1
            wrong = [Token(token.text, token.basic_syn, token.basic_sem) for token in other[start:-1][:length]]
            if wrong and self._is_plainly_given_up(keys(wrong), _key(sentence, turn), opens or turn > at):
                slip = self._asides.taken_back(sentence[at:turn] + wrong, self._between(0.4))
                return sentence[:at] + slip + sentence[at:]
        return sentence

    def _is_plainly_given_up(self, wrong: list[str], meant: str, starts_again: bool) -> bool:
        if wrong[0] in (meant, *_OPENERS) or wrong[-1] in _OPENERS or any(map(self._words.is_numeral, wrong)):
            return False
        alike = len(wrong) == 1 and self._words.are_alike(wrong[0], meant)
        if not starts_again:
            return alike and self._words.is_function_word(meant)
        return self._words.is_function_word(wrong[-1]) or self._asides.chance(0.25 if alike else 0.05)

    def _contraction(self, sentence: Sentence, at: int) -> Sentence:
        """As in "it, it's late" and "it's, it was late"."""
        subject, _, clitic = _key(sentence, at).partition("'")
        if subject not in _SUBJECTS:
            return self.repetition(sentence, at)
        text = subject if clitic else subject + self._random.choice(_CLITICS.get(subject, "'s").split())
        slip = self._asides.taken_back([sentence[at]._replace(text=text)], self._between())
        return sentence[:at] + slip + sentence[at:]

    def _between(self, hesitation: float = 0.25) -> Sentence:
        asides = self._asides
        return asides.editing_term(TERMS["resuming"]) if asides.chance(0.1) else asides.hesitation(hesitation)


def _key(sentence: Sentence, at: int) -> str:
    return spell(sentence[at].text).key if 0 <= at < len(sentence) else ""


def _word_before(sentence: Sentence, at: int) -> str:
    """Empty where only words such as "and" or "well" have been said."""
    return "" if at < 3 and _OPENERS.issuperset(keys(sentence[:at])) else _key(sentence, at - 1)
