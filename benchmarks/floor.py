"""A graph of five parts that do nothing."""

from screen_modules.messages import Hypotheses
from screen_modules.part import Part


class Idle(Part):
    receives, sends, initial = Hypotheses, Hypotheses, ()

    def __call__(self, states, messages):
        return list(zip(states, messages, strict=True))


GRAPH = [type("Idle", (Idle,), {"name": f"idle-{number}"}) for number in range(5)]
