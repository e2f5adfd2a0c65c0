"""The parts, in the order in which messages pass through them."""

from collections.abc import Sequence
from typing import Any

from screen_modules.case_frame.part import CaseFramePart
from screen_modules.category.part import CategoryPart
from screen_modules.correction.part import CorrectionPart
from screen_modules.part import Part
from screen_modules.speech.part import SpeechInterface
from screen_modules.subclause.part import SubclausePart
from screen_modules.topic.part import TopicPart

Graph = Sequence[type[Part[Any, Any, Any]]]

GRAPH: Graph = (SpeechInterface, CategoryPart, CorrectionPart, SubclausePart, CaseFramePart)


def with_topics(graph: Graph) -> Graph:
    return graph if TopicPart in graph else (*graph, TopicPart)
