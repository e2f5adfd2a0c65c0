"""The measures that all the scores share."""

from collections.abc import Iterable

Figures = dict[str, float]


def f1(name: str, pairs: Iterable[tuple[object, object]]) -> Figures:
    """Over pairs of the right label and the given one, where a false value is no label."""
    hits = wanted = given = 0
    for right, got in pairs:
        hits, wanted, given = hits + bool(right and right == got), wanted + bool(right), given + bool(got)
    figures = {
        "precision": hits / max(given, 1),
        "recall": hits / max(wanted, 1),
        "f1": 2 * hits / max(wanted + given, 1),
    }
    return {f"{name}_{measure}": round(figure, 4) for measure, figure in figures.items()}


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return round(sum(listed) / max(len(listed), 1), 4)
