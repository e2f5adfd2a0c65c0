"""The parts, in the order in which messages pass through them."""

from collections.abc import Sequence
from typing import Any

from screen_modules.case_frame.part import CaseFramePart
from screen_modules.category.part import CategoryPart
from screen_modules.correction.part import CorrectionPart
from screen_modules.domain.part import DomainPart
from screen_modules.part import Part
from screen_modules.speech.part import SpeechInterface
from screen_modules.subclause.part import SubclausePart
from screen_modules.topic.part import TopicPart

Graph = Sequence[type[Part[Any, Any, Any]]]

GRAPH: Graph = (SpeechInterface, CategoryPart, CorrectionPart, SubclausePart, CaseFramePart)


def with_optional_parts(graph: Graph, topics: object, domain: object) -> Graph:
    wanted = ((TopicPart, topics), (DomainPart, domain))
    return (*graph, *(part for part, is_wanted in wanted if is_wanted and part not in graph))
