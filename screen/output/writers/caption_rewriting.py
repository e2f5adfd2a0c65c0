"""Writes a caption file back without its deleted words. Everything else stays as it was, character for character."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from screen.input.readers.captions import markup, segment_table
from screen.input.readers.captions.files import Cue
from screen.input.readers.captions.markup import Span
from screen.input.readers.captions.speech import Captions, LinePlace
from screen.output.writers.writing import Writer, cleaned_words
from screen.records import Utterance

_SPACE_OR_NOT = re.compile(r"\s+|\S+")
_EMPTY_SPAN = re.compile(r"(?:<[\d:.]+>)?<([bicusv]|font)\b[^<>]{0,200}></\1>")
_NUMBER = re.compile(r"\d+")


class CaptionRewriter(Writer):
    def __init__(self, captions: Captions) -> None:
        self._captions, self._format = captions, captions.file.format
        self._words: dict[LinePlace, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        """Each line's words as they are mended, by the runs of its speakers."""
        self._changed: set[LinePlace] = set()

    def write(self, utterance: Utterance) -> str:
        for word, place, text in zip(utterance.words, utterance.cues or (), cleaned_words(utterance), strict=True):
            assert place
            line = LinePlace(place.number, place.line)
            self._words[line][place.run].append(text)
            if text != word.text:
                self._changed.add(line)
        return ""

    def finish(self) -> str:
        file, blocks, dropped, shown = self._captions.file, [], 0, 0
        for number, cue in enumerate(file.cues):
            text = self._text(number, cue)
            if text is None:
                dropped += 1
            else:
                shown += 1
                renumbered = dropped and self._format == "srt"
                identifier = _NUMBER.sub(str(shown), cue.identifier) if renumbered else cue.identifier
                blocks.append(identifier + cue.timing + text + cue.closing)
            blocks.append(cue.after)
        return file.header + "".join(blocks)

    def _text(self, number: int, cue: Cue) -> str | None:
        """None for a cue with nothing left to show."""
        sources = [
            self._captions.originals.get(LinePlace(number, at), LinePlace(number, at)) for at in range(len(cue.lines))
        ]
        if self._changed.isdisjoint(sources):
            return "".join(cue.lines)
        lines: list[str] = []
        left: list[Span] = []  # the tags and labels of the lines that have gone
        for line, source, parts in zip(cue.lines, sources, self._captions.parts(cue), strict=True):
            if source in self._changed:
                words = [word for _, run in sorted(self._words[source].items()) for word in run]
                if not any(words):
                    left += [part for part in parts if part.kind != "text"]
                    continue
                line = self._with_words(parts, words) or line
            if not line.isspace():
                line, left = _written(left, with_labels=not _has_label(parts)) + line, []
            lines.append(line)
        end = cue.lines[-1][len(cue.lines[-1].rstrip("\r\n")) :]
        if self._format == segment_table.NAME or self._is_needed_by_next_cue(left, number):
            return "".join(lines) + _written(left, with_labels=True).rstrip() + end
        if not any(line.strip() for line in lines[self._captions.has_name_lines :]):
            return None
        return "".join(lines).rstrip("\r\n") + _written(left, with_labels=False) + end

    def _is_needed_by_next_cue(self, left: list[Span], number: int) -> bool:
        """Without the name, the words of a next cue that has no label would go to the wrong speaker."""
        if not any(part.speaker for part in left):
            return False
        following = self._captions.file.cues[number + 1 : number + 2]
        return any(not _has_label(parts) for cue in following for parts in self._captions.parts(cue)[:1])

    def _with_words(self, parts: list[Span], mended: list[str]) -> str | None:
        """Tags and labels keep their places, even inside a word. None for a copy whose words do not line up."""
        pieces = list(self._pieces(parts))
        texts, words = [piece.written for piece in pieces], _words(pieces)
        if len(words) != len(mended):
            return None
        for index in _spaces_to_drop(pieces, words, mended):
            texts[index] = ""
        for indices, text in zip(words, mended, strict=True):
            for index in indices[:-1]:
                texts[index], text = text[: len(texts[index])], text[len(texts[index]) :]
            texts[indices[-1]] = text
        line = "".join(
            markup.escaped(text, self._format) if piece.kind == "text" else text
            for piece, text in zip(pieces, texts, strict=True)
        )
        return _EMPTY_SPAN.sub("", line)

    def _pieces(self, parts: list[Span]) -> Iterator[Span]:
        """The text cut into white space and what stands between."""
        for part in parts:
            if part.kind == "text":
                text = markup.unescaped(part.written, self._format)
                yield from (Span("text", piece) for piece in _SPACE_OR_NOT.findall(text))
            else:
                yield part


def _words(pieces: list[Span]) -> list[list[int]]:
    """The indices of each word's pieces."""
    words: list[list[int]] = []
    inside_word = False
    for index, piece in enumerate(pieces):
        if piece.kind == "text" and not piece.written.isspace():
            if not inside_word:
                words.append([])
            words[-1].append(index)
            inside_word = True
        elif piece.kind == "text" or piece.speaker is not None:
            inside_word = False
    return words


def _spaces_to_drop(pieces: list[Span], words: list[list[int]], mended: list[str]) -> Iterator[int]:
    """Deleted words take the space after them along. Before a tag or the line's end, they take the one before."""
    for deleted, group in groupby(range(len(words)), lambda at: not mended[at]):
        if deleted:
            run = list(group)
            first, last = run[0], run[-1]
            backwards = last == len(words) - 1 or (first > 0 and pieces[words[last][-1] + 1].kind == "tag")
            before, after = (words[first - 1], words[last]) if backwards else (words[first], words[last + 1])
            between = range(before[-1] + 1, after[0])
            yield from (at for at in between if pieces[at].kind == "text" and pieces[at].written.isspace())


def _has_label(parts: list[Span]) -> bool:
    return any(part.speaker is not None for part in parts)


def _written(parts: list[Span], with_labels: bool) -> str:
    if with_labels:
        return "".join(part.written for part in parts)
    tags = "".join(part.written for part in parts if part.kind == "tag")
    return markup.VOICE.sub("", _EMPTY_SPAN.sub("", tags))
