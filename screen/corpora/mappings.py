"""The tables of mappings.toml, turned round for look-up."""

import tomllib
from importlib.resources import files

_TABLES = tomllib.loads(files(__package__).joinpath("mappings.toml").read_text("utf-8"))


def _by_their_label(table: dict[str, str]) -> dict[str, str]:
    return {theirs: ours for ours, labels in table.items() for theirs in labels.split()}


SETS = {name: labels.split() for name, labels in _TABLES["sets"].items()}
WORDS = {name: frozenset(words.split()) for name, words in _TABLES["words"].items()}
BASIC_SYN_BY_TAG = _by_their_label(_TABLES["basic_syn_by_tag"])
BASIC_SEM_BY_WORD = {syn: _by_their_label(table) for syn, table in _TABLES["basic_sem_by_word"].items()}
BASIC_SEM_BY_SENSE = _by_their_label(_TABLES["basic_sem_by_sense"])
BASIC_SEM_BY_ROLE = _by_their_label(_TABLES["basic_sem_by_role"])
FUNCTION_BY_LABEL = _by_their_label(_TABLES["function_by_label"])
ROLE_BY_FUNCTION = _by_their_label(_TABLES["role_by_function"])
ROLE_BY_THEIR_LABEL = _by_their_label(_TABLES["role_by_their_label"])
ROLE_BY_SLOT = _by_their_label(_TABLES["role_by_slot"])
_ROLE_BY_PREPOSITION = {kind: _by_their_label(table) for kind, table in _TABLES["role_by_preposition"].items()}


def role_by_preposition(preposition: str, kind: str) -> str | None:
    table = _ROLE_BY_PREPOSITION.get(kind, {})
    return table.get(preposition) or table.get("*")
