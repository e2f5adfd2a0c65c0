"""Draws an utterance as the paper's Figure 5 in HTML, for notebooks."""

from html import escape

from screen.records import Utterance

_COLUMNS = {
    "basic_syn": "BAS-SYN-DIS",
    "abstract_syn": "ABS-SYN-CAT",
    "basic_sem": "BAS-SEM-DIS",
    "abstract_sem": "ABS-SEM-CAT",
}


def drawn(utterance: Utterance) -> str:
    rows = [_row("th", "Word", *_COLUMNS.values(), "Phrase start", "Slot, or why it goes")]
    for index, word in enumerate(utterance.words):
        active = utterance.activations(index)
        labels = {name: getattr(word, name) for name in _COLUMNS}
        rows.append(
            _row(
                "td",
                f"<b>{_text(word.text)}</b>" if word.kept else f"<s>{_text(word.text)}</s>",
                *(
                    f"{_square(active[name][label], True)} {label.removesuffix('-group')}"
                    for name, label in labels.items()
                ),
                _square(active["phrase_start"][word.phrase_start], word.phrase_start),
                word.role or f"✕ {word.error}",
            )
        )
    tables = [rows, *([_row("td", slot.role, _text(slot.text)) for slot in frame.slots] for frame in utterance.frames)]
    topic = f"<p>Topic: {_text(', '.join(utterance.topic.classes) or 'no class')}</p>" if utterance.topic else ""
    body = "".join(f"<table>{''.join(table)}</table>" for table in tables)
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}{topic}<p><b>{_text(utterance.clean)}</b></p></div>'


def _text(text: str) -> str:
    """A notebook would set what stands between two dollar signs as a formula, unless an element parts them."""
    return escape(text).replace("$", "<span>$</span>")


def _row(tag: str, *cells: str) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells) + "</tr>"


def _square(activation: float, filled: bool) -> str:
    size = max(activation, 0.15) * 12
    style = f"display:inline-block;box-sizing:border-box;width:{size:.0f}px;height:{size:.0f}px;border:1px solid"
    return f'<span title="{activation:.2f}" style="{style}{";background:currentColor" * filled}"></span>'
