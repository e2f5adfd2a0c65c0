"""Draws an utterance as the paper's Figure 5 in HTML, for notebooks."""

from html import escape
from typing import Any

_COLUMNS = {
    "basic_syn": "BAS-SYN-DIS",
    "abstract_syn": "ABS-SYN-CAT",
    "basic_sem": "BAS-SEM-DIS",
    "abstract_sem": "ABS-SEM-CAT",
}


def drawn(utterance: dict[str, Any], activations: list[dict[str, dict[str | bool, float]]]) -> str:
    """From the record as JSON has it, and each word's activations."""
    heads = _row("th", "Word", *_COLUMNS.values(), "Phrase start", "Slot, or why it goes")
    tables = [[heads, *map(_word_row, utterance["words"], activations)]]
    for frame in utterance["frames"]:
        tables.append([_row("td", slot["role"], _text(slot["text"])) for slot in frame["slots"]])
    body = "".join(f"<table>{''.join(table)}</table>" for table in tables)
    if "topic" in utterance:
        body += f"<p>Topic: {_text(', '.join(utterance['topic']['classes']) or 'no class')}</p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}<p><b>{_text(utterance["clean"])}</b></p></div>'


def _word_row(word: dict[str, Any], active: dict[str, dict[str | bool, float]]) -> str:
    text = _text(word["text"])
    return _row(
        "td",
        f"<b>{text}</b>" if word["kept"] else f"<s>{text}</s>",
        *(f"{_square(active[name][word[name]], True)} {word[name].removesuffix('-group')}" for name in _COLUMNS),
        _square(active["phrase_start"][word["phrase_start"]], word["phrase_start"]),
        word["role"] or f"✕ {word['error']}",
    )


def _text(text: str) -> str:
    """A notebook would set what stands between two dollar signs as a formula, unless an element parts them."""
    return escape(text).replace("$", "<span>$</span>")


def _row(tag: str, *cells: str) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells) + "</tr>"


def _square(activation: float, filled: bool) -> str:
    size = max(activation, 0.15) * 12
    style = f"display:inline-block;box-sizing:border-box;width:{size:.0f}px;height:{size:.0f}px;border:1px solid"
    return f'<span title="{activation:.2f}" style="{style}{";background:currentColor" * filled}"></span>'
