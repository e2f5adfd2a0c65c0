"""HTK's Standard Lattice Format."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import e, log
from typing import NamedTuple

from screen.errors import InputError, at_line
from screen.input import lattices
from screen.input.lattices import Lattice
from screen.input.readers.numbers import integer, number
from screen.input.turns import Turn
from screen_modules.messages import Arc

ACOUSTIC_SCALE = 0.07
"""For a lattice that has no language scores, and so no scale of its own."""
POSTERIOR_SCALE = 0.15
"""PocketSphinx writes each arc's posterior, and no language score."""

_FIELD = re.compile(r"""(\w+)=(?:"((?:\\.|[^"\\])*)"(?!\S)|((?:\\.|\S)*))""")
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_VARIANT = re.compile(r"\(\d+\)$")
_NO_WORD = re.compile(r"![A-Z_]+|</?s>|<sil>|<eps>|\[(NOISE|SPEECH|SIL|SILENCE)\]|\+\+\w+\+\+|", re.I)
_SHORT_NAMES = {
    "ngram": "n",
    "NODES": "N",
    "LINKS": "L",
    "START": "S",
    "END": "E",
    "WORD": "W",
    "time": "t",
    "acoustic": "a",
    "language": "l",
}


class _Link(NamedTuple):
    source: int
    target: int
    word: str | None
    acoustic: float
    language: float
    posterior: float | None


@dataclass
class _File:
    header: dict[str, str] = field(default_factory=dict)
    nodes: dict[int, tuple[float | None, str]] = field(default_factory=dict)
    links: list[_Link] = field(default_factory=list)
    words_start_at_nodes: bool = False
    """Sphinx times a node by its word's start, and HTK by its end."""


def spoken(word: str) -> str:
    """The word, or nothing for a decoder's mark of silence or noise. A sound label such as [laughter] is a word."""
    return "" if _NO_WORD.fullmatch(word) else "_".join(_VARIANT.sub("", word).split())


def read(lines: Iterable[str]) -> Iterator[Turn]:
    yield Turn([], messages=lattice(lines).hypotheses())


def lattice(lines: Iterable[str]) -> Lattice:
    file = _parse(lines)
    header, nodes, links = file.header, file.nodes, file.links
    for name, kind, found in (("N", "nodes", nodes), ("L", "links", links)):
        if name in header and integer(header[name], f"number of {kind}") != len(found):
            raise InputError(
                f"the header promises {header[name]} {kind}, and there are {len(found)}; is the file cut short?"
            )
    if not links:
        raise InputError("the lattice has no links")
    sources, targets = {link.source for link in links}, {link.target for link in links}
    if unknown := (sources | targets) - nodes.keys():
        raise InputError(f"a link names node {min(unknown)}, which is not defined")
    start, end = _terminal(header, "start", sources - targets), _terminal(header, "end", targets - sources)

    language_scored = any(link.language for link in links)
    base, scale = (number(header.get(name, default), name) for name, default in (("base", str(e)), ("lmscale", "1")))
    if base <= 1 or scale <= 0:
        raise InputError("the scores must be logarithms, with a base above 1 and an lmscale above 0")
    penalty = number(header.get("wdpenalty", "0"), "wdpenalty")
    through: dict[int, float] = defaultdict(float)
    for link in links:
        through[link.source] += link.posterior or 0

    def arc(link: _Link) -> Arc:
        owner = link.source if file.words_start_at_nodes else link.target
        word = spoken(nodes[owner][1] if link.word is None else link.word)
        if language_scored:
            score = log(base) * ((link.acoustic + penalty * bool(word)) / scale + link.language)
        else:
            score = log(base) * link.acoustic * ACOUSTIC_SCALE
            if link.posterior is not None:
                score += POSTERIOR_SCALE * log(link.posterior / (through[link.source] or 1) + 1e-9)
        return Arc(link.source, link.target, word, score, (nodes[link.source][0], nodes[link.target][0], None))

    # The word of one terminal node lies on no link.
    extra = min(nodes) - 1
    if file.words_start_at_nodes:
        arcs, end = [*map(arc, links), Arc(end, extra, spoken(nodes.get(end, (0, ""))[1]), 0.0)], extra
    else:
        arcs, start = [Arc(extra, start, spoken(nodes.get(start, (0, ""))[1]), 0.0), *map(arc, links)], extra
    return lattices.of_arcs(arcs, start, end, language_scored=language_scored)


def _terminal(header: dict[str, str], name: str, candidates: set[int]) -> int:
    if name in header:
        return integer(header[name], name)
    if not candidates:
        raise InputError(f"the lattice has a cycle, and so no {name}")
    if len(candidates) > 1:
        raise InputError(f"the lattice has {len(candidates)} nodes that could be its {name}; name one with {name}=")
    return candidates.pop()


def _unescaped(word: str) -> str:
    """HTK writes each byte beyond ASCII as a backslash and three octal digits."""
    if "\\" not in word:
        return word
    raw = _ESCAPE.sub(lambda found: bytes([int(found[1], 8)]) if len(found[1]) == 3 else found[1], word.encode())
    try:
        return raw.decode()
    except UnicodeDecodeError:
        raise InputError(f"the escapes in the word {word[:40]!r} are not UTF-8") from None


def _parse(lines: Iterable[str]) -> _File:
    file = _File()
    for line_number, line in enumerate(lines, 1):
        if line.lstrip().startswith("#") or not line.strip():
            file.words_start_at_nodes |= "sphinx" in line.lower()
            continue
        fields = {_SHORT_NAMES.get(name, name): quoted or bare for name, quoted, bare in _FIELD.findall(line)}
        with at_line(line_number):
            word = _unescaped(fields["W"]) if "W" in fields else None
            if "J" in fields:
                if not fields.keys() >= {"S", "E"}:
                    raise InputError("a link needs S= and E=")
                ends = integer(fields["S"], "link's start"), integer(fields["E"], "link's end")
                language = fields.get("l") or fields.get("n") or "0"
                scores = number(fields.get("a", "0"), "acoustic score"), number(language, "language score")
                posterior = max(number(fields["p"], "posterior"), 0) if "p" in fields else None
                file.links.append(_Link(*ends, word, *scores, posterior))
            elif "I" in fields:
                time = number(fields["t"], "time") if "t" in fields else None
                file.nodes[integer(fields["I"], "node's number")] = time, word or ""
            elif fields:
                file.header |= fields
            else:
                raise InputError("a line of a lattice is made of name=value fields")
            lattices.check_size(
                max(len(file.links), len(file.nodes), integer(file.header.get("L", "0"), "number of links"))
            )
    return file
