"""Kaldi's lattices and n-best lists, as text with words in place of their numbers."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from screen.errors import InputError, at_line
from screen.input import lattices
from screen.input.readers.numbers import integer, number
from screen.input.readers.slf import spoken
from screen.input.turns import Turn
from screen_modules.messages import Arc

ACOUSTIC_SCALE = 0.1
"""Kaldi's usual one. The file does not tell."""
FIRST_ARC = re.compile(r"0\s+\d+\s+\S+(\s+\S+,\S+,\S*)?\s*")

_START, _END = -1, -2
_RANK = re.compile(r"-\d+$")


def read(lines: Iterable[str]) -> Iterator[Turn]:
    """Each utterance is a stream. Chains named `id-1`, `id-2` and so on are the n-best list of one."""
    entries = _entries(lines)
    for name, group in groupby(entries, lambda entry: _RANK.sub("", entry[0]) if _is_ranked(*entry) else entry[0]):
        arcs: list[Arc] = []
        for _, own in group:
            offset = max((max(arc.source, arc.target) + 1 for arc in arcs), default=0)
            arcs.append(Arc(_START, offset, "", 0.0))
            arcs += [
                Arc(arc.source + offset, _END if arc.target == _END else arc.target + offset, *arc[2:]) for arc in own
            ]
        try:
            lattice = lattices.of_arcs(arcs, _START, _END, language_scored=True)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        yield Turn([], messages=lattice.hypotheses(), stream=name)


def _is_ranked(name: str, arcs: list[Arc]) -> bool:
    """A rank has no leading zero, which tells it from the end of an id such as 1272-128104-0001."""
    return bool(re.search(r"-[1-9]\d{0,3}$", name)) and len({arc.source for arc in arcs}) == len(arcs)


def _entries(lines: Iterable[str]) -> Iterator[tuple[str, list[Arc]]]:
    for has_content, block in groupby(enumerate(lines, 1), lambda numbered: bool(numbered[1].strip())):
        if has_content:
            name = next(block)[1].strip()
            arcs = []
            for line_number, line in block:
                with at_line(line_number):
                    arcs.append(_arc(line.split()))
                    lattices.check_size(len(arcs))
            yield name[:1000], arcs


def _arc(fields: list[str]) -> Arc:
    """An arc is `from to word [weight]`, and a final state `state [weight]`. A weight is `graph,acoustic,alignment`."""
    if len(fields) > 4:
        raise InputError("an arc is `from to word graph_cost,acoustic_cost,alignment`")
    is_final = len(fields) < 3
    graph, acoustic, *_ = [*"".join(fields[1:] if is_final else fields[3:]).split(","), ""]
    score = -number(graph or "0", "graph cost") - ACOUSTIC_SCALE * number(acoustic or "0", "acoustic cost")
    states = [abs(integer(state, "state")) for state in fields[: 2 - is_final]]
    if is_final:
        return Arc(states[0], _END, "", score)
    if fields[2].isdecimal() and fields[2] != "0":
        raise InputError("the words are numbers; write them out with Kaldi's int2sym.pl first")
    return Arc(states[0], states[1], "" if fields[2] == "0" else spoken(fields[2]), score)
