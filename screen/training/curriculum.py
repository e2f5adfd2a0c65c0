"""Mixes the corpora and the generated sentences anew for each epoch."""

from collections.abc import Callable
from random import Random

from screen.training.corpora.collection import Corpora
from screen.training.disfluencies import Disfluencies
from screen.training.recipe import Mix
from screen.training.sentences import Sentence, fingerprint, is_fluent, keys
from screen.training.templates import CHAT, LOOK_ALIKES, REQUESTS, Templates
from screen.training.vocabulary import Vocabulary

_SPARE_SENTENCES = 8000
"""Generated once, for slips to be made of."""


class Curriculum:
    def __init__(self, corpora: Corpora, vocabulary: Vocabulary, random: Random) -> None:
        self._corpora = corpora
        self._random = random
        self._templates = Templates(random, {"city": corpora.cities, **vocabulary.template_values()})
        self._requests = [vocabulary.with_values(sentence) for sentence in corpora.requests]
        self._treebanks = [vocabulary.with_values(sentence) for sentence in corpora.treebanks]
        written = [*corpora.atis, *corpora.sgd, *self._requests, *self._generated(REQUESTS, _SPARE_SENTENCES)]
        real = [*corpora.atis, *corpora.sgd, *corpora.requests * 3, *filter(is_fluent, corpora.treebanks)]
        self._recurring = [sentence for sentence in real if len(sentence) < 30 and _has_a_word_twice(sentence)]
        self._in_writing = Disfluencies(written, corpora.corrections, vocabulary, random)
        spoken = [*filter(is_fluent, corpora.conversations)] or [
            *filter(is_fluent, corpora.transcripts * 3),
            *self._generated(CHAT, _SPARE_SENTENCES),
        ]
        self._in_talk = Disfluencies(list(map(vocabulary.with_values, spoken[::3])), [], vocabulary, random)

    def epoch(self, mix: Mix) -> list[Sentence]:
        """Turns of one or more sentences."""
        as_given = self._sample(self._corpora.own, mix.own) + self._sample(self._corpora.rehearsal, mix.rehearsal)
        return self._talk(mix) + self._turns(self._written(mix), 0.25) + as_given

    def _talk(self, mix: Mix) -> list[Sentence]:
        corpora, slips = self._corpora, self._in_talk

        def varied(sentence: Sentence) -> Sentence:
            if not is_fluent(sentence):
                return self._maybe(0.3, slips.reworded, sentence)
            return self._maybe(mix.stumbling * min(len(sentence) / 10, 1.5), slips.stumbles.spontaneous, sentence)

        def said_aloud(sentence: Sentence) -> Sentence:
            sentence = self._maybe(0.08, slips.stumbles.left_unfinished, self._maybe(0.7, slips.reworded, sentence))
            for _ in range(1 + len(sentence) // 12):
                sentence = self._maybe(0.2, slips.asides.with_a_marker, sentence)
            return self._maybe(0.3, slips.asides.hesitant, varied(sentence))

        chat = self._sample(corpora.transcripts, mix.transcripts) + self._generated(CHAT, mix.chat)
        chat = list(filter(self._is_unseen, map(said_aloud, chat)))
        # The sentences of these corpora are in the order of the conversation.
        conversations = list(map(varied, corpora.conversations)) if mix.conversations else []
        spoken = [(conversations, mix.conversations), (corpora.trees, mix.trees), (chat, 1)]
        return [turn for corpus, times in spoken for turn in self._sample(self._turns(corpus, 0.5), times)]

    def _written(self, mix: Mix) -> list[Sentence]:
        corpora, slips = self._corpora, self._in_writing

        def with_a_stutter(sentence: Sentence) -> Sentence:
            """Only at the start, where it does not touch what makes the sentence a look-alike."""
            return slips.stumbles.repetition(sentence[:2], 0) + sentence[2:] if len(sentence) > 4 else sentence

        fluent = [
            *self._sample(self._treebanks, mix.treebanks),
            *self._sample(corpora.atis, mix.atis),
            *self._sample(corpora.sgd, mix.sgd),
            *self._sample(self._requests, mix.requests),
            *self._generated(REQUESTS, mix.templates),
        ]
        fluent = [self._maybe(0.05 * mix.repaired, slips.asides.with_a_marker, sentence) for sentence in fluent]
        said = [self._maybe(mix.repaired, slips.repaired, sentence) for sentence in fluent]
        said += map(slips.echoing, self._random.choices(self._requests * 3 + corpora.sgd, k=mix.echoes))
        said += self._sample(self._recurring, mix.recurring)
        said += [self._maybe(0.12, with_a_stutter, one) for one in self._generated(LOOK_ALIKES, mix.look_alikes)]
        for sentence in self._sample(corpora.corrections, mix.corrections):
            meant = [token for token in sentence if token.edit == "kept"]
            sentence = slips.after_a_false_start(meant) if slips.asides.chance(0.15) else sentence
            said.append(self._maybe(0.7, slips.reworded, sentence))
        said = [self._maybe(0.15 * bool(mix.repaired), slips.asides.hesitant, sentence) for sentence in said]
        self._random.shuffle(said)
        return list(filter(self._is_unseen, said))

    def _maybe(self, chance: float, change: Callable[[Sentence], Sentence], sentence: Sentence) -> Sentence:
        return change(sentence) if self._random.random() < chance else sentence

    def _is_unseen(self, sentence: Sentence) -> bool:
        return fingerprint(sentence) not in self._corpora.held_out

    def _sample(self, sentences: list[Sentence], times: float) -> list[Sentence]:
        return sentences * int(times) + self._random.sample(sentences, int(times % 1 * len(sentences)))

    def _generated(self, templates: list[str], count: int) -> list[Sentence]:
        sentences = map(self._templates.sentence, self._random.choices(templates, k=count))
        return [_ended(sentence) for sentence in sentences if self._is_unseen(sentence)]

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


def _has_a_word_twice(sentence: Sentence) -> bool:
    words = keys(sentence)
    return any(word in words[at + 1 : at + 7] for at, word in enumerate(words) if word != "the")


def _ended(sentence: Sentence) -> Sentence:
    asks = keys(sentence)[0] in ("is", "can", "could", "would", "will", "do", "did", "when", "where")
    return [*sentence[:-1], sentence[-1]._replace(text=sentence[-1].text + ("?" if asks else "."))]


def _opening_an_utterance(sentence: Sentence) -> Sentence:
    first = next((at for at, token in enumerate(sentence) if token.edit == "kept"), None)
    return [token._replace(boundary="utterance") if at == first else token for at, token in enumerate(sentence)]
