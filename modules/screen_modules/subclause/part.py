"""The subclause part: GEN-FRAME? finds the words that open a clause or an utterance.

Of the words so far, TURN-END? tells how likely the speaker has finished, and SPEECH-ACT what they do.
"""

from collections.abc import Sequence

from screen_modules.categories import Boundary
from screen_modules.messages import Clauses, Corrected, Segmented
from screen_modules.model import Model
from screen_modules.networks.kept_words import KeptWordTagger, TaggerState
from screen_modules.part import Part


class SubclausePart(Part[TaggerState, Corrected, Segmented]):
    name = "subclause"
    receives, sends, initial = Corrected, Segmented, TaggerState()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._gen_frame = KeptWordTagger(model, "subclause")

    def __call__(
        self, states: Sequence[TaggerState], messages: Sequence[Corrected]
    ) -> list[tuple[TaggerState, Segmented]]:
        answers = []
        for message, (state, start, found, activations, turn) in zip(
            messages, self._gen_frame(states, messages), strict=True
        ):
            boundaries: list[Boundary] = [word[0] if word else "none" for word in found]
            segmented = Segmented(
                path=message.path,
                categories=message.categories,
                corrections=message.corrections,
                clauses=Clauses(start, boundaries, activations, turn if self.model.judges_turns else b""),
            )
            answers.append((state, segmented))
        return answers
