"""A graph whose parts fail on purpose, at certain words."""

import os

from screen import GRAPH
from screen_modules.case_frame.part import CaseFramePart
from screen_modules.category.part import CategoryPart

UNLUCKY_LENGTH = 13
"""A turn of so many words fails at its end."""


class FaultyCategoryPart(CategoryPart):
    def __call__(self, states, messages):
        words = {word for message in messages for word in message.path.words}
        if "RAISE" in words:
            raise ValueError("asked to fail")
        if "PRINT" in words:
            print("more than a pipe holds\n" * 5000)
        if "CRASH" in words:
            os._exit(1)
        return super().__call__(states, messages)


class FaultyCaseFramePart(CaseFramePart):
    def __call__(self, states, messages):
        answers = super().__call__(states, messages)
        for _, answer in answers:
            if "GARBLE" in answer.path.words:
                answer.slots.roles = ["no role"]
            if answer.path.end and answer.path.length == UNLUCKY_LENGTH:
                raise ValueError("asked to fail at the end \ud800")
        return answers


_FAULTY_PARTS = {CategoryPart: FaultyCategoryPart, CaseFramePart: FaultyCaseFramePart}
FAULTY = [_FAULTY_PARTS.get(part, part) for part in GRAPH]
