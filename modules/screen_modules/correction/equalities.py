"""The equality modules' names, in the order of their outputs."""

from screen_modules.categories import CATEGORIES, units

_SYMBOLIC = ("LEX-WORD-EQ?", "LEX-WORD-EQ? onset", "LEX-START-EQ?", "LEX-WORD-EQ? piece")
CATEGORY_MODULES = {
    "basic_syn": "BAS-SYN-EQ?",
    "basic_sem": "BAS-SEM-EQ?",
    "abstract_syn": "ABS-SYN-EQ?",
    "abstract_sem": "ABS-SEM-EQ?",
}
_SIMILARITIES = ("word similarity", "context similarity 1", "context similarity 2")

EQUALITIES = (*_SYMBOLIC, *CATEGORY_MODULES.values(), *_SIMILARITIES)
"""The symbolic ones are 0 or 1. The others run from -1 to 1, and are positive for equal words."""
FIRST_CATEGORY_EQUALITY = len(_SYMBOLIC)
COMPARED = {name: units(CATEGORIES)[name] for name in CATEGORY_MODULES}
LEARNED = len(_SIMILARITIES)

LEVELS = {"word_error": ("basic_syn", "basic_sem"), "phrase_error": ("abstract_syn", "abstract_sem")}
"""The paper's WORD-ERROR? and PHRASE-ERROR?, each with the categories whose equality it reads beside a lexical one."""
