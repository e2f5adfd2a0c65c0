"""The five parts' networks, in the sizes of each architecture."""

from dataclasses import dataclass

from torch import nn

from screen.networks.gated import ClauseTagger, Correction, Predictor, Tagger
from screen.networks.paper import Cascade, NeighbourCorrection
from screen_modules.categories import BASIC, CATEGORIES, OUTPUTS, width
from screen_modules.model import Architecture


@dataclass(frozen=True)
class Sizes:
    embedding: int = 96
    speech: int = 128
    category: int = 160
    correction: int = 160
    subclause: int = 128
    case_frame: int = 128
    comparison: int = 24
    pair: int = 48
    correction_reach: int = 20
    subclause_reach: int = 4
    case_frame_reach: int = 8

    @property
    def horizon(self) -> int:
        return self.correction_reach + max(self.subclause_reach, self.case_frame_reach)


SIZES: dict[Architecture, Sizes] = {"gated": Sizes(), "paper": Sizes(embedding=0, subclause=14, case_frame=14, pair=14)}


class PartNetworks(nn.Module):
    """Its attributes have the names under which a model file holds their weights."""

    speech: Predictor | Cascade
    category: Predictor | Cascade
    correction: Correction | NeighbourCorrection

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        sizes = SIZES[architecture]
        embedding, pair = sizes.embedding, sizes.pair
        if architecture == "paper":
            self.speech, self.category, self.correction = Cascade(BASIC), Cascade(CATEGORIES), NeighbourCorrection()
        else:
            self.speech = Predictor(embedding, sizes.speech, width(BASIC) + embedding)
            self.category = Predictor(embedding, sizes.category, width(CATEGORIES))
            self.correction = Correction(embedding, sizes.correction, sizes.comparison, pair, sizes.correction_reach)
        layer = nn.RNN if architecture == "paper" else nn.GRU
        self.subclause = ClauseTagger(
            layer, embedding, sizes.subclause, pair, sizes.subclause_reach, OUTPUTS["subclause"]
        )
        self.case_frame = Tagger(
            layer, embedding, sizes.case_frame, pair, sizes.case_frame_reach, OUTPUTS["case_frame"]
        )
