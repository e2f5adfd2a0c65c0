"""A graph whose category part fails on purpose, at certain words."""

import os

from screen import GRAPH
from screen_modules.category.part import CategoryPart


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


FAULTY = [FaultyCategoryPart if part is CategoryPart else part for part in GRAPH]
