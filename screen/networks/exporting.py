"""Exports the networks as ONNX graphs. A graph holds no weights: it names those that a model file must give it."""

import io
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import onnx
import torch
from onnx import helper
from torch import Tensor, nn

from screen.networks.domain import DomainNetwork
from screen.networks.gated import Repairs
from screen.networks.layers import activations, by_question
from screen.networks.paper import NeighbourCorrection
from screen.networks.parts import SIZES, PartNetworks
from screen.networks.topic import PlausibilityStep
from screen_modules import features, lexicon
from screen_modules.categories import BASIC, CATEGORIES, OUTPUTS, TURN, Outputs, units, width
from screen_modules.domain.mentions import NO_SLOT
from screen_modules.domain.model import MOST_INTENTS, MOST_SLOTS
from screen_modules.domain.rows import WIDTH as DOMAIN_ROW
from screen_modules.model import Architecture
from screen_modules.networks.runtime import HARMFUL_OPTIMIZERS, onnxruntime
from screen_modules.spelling import Shape
from screen_modules.topic.network import MOST_LAYERS

_OPSET = 17


class Exported(nn.Module):
    """A network, and what its part reads from its scores."""

    def __init__(self, network: nn.Module, read_out: Callable[..., dict[str, Tensor]]) -> None:
        super().__init__()
        self.network, self._read_out = network.eval(), read_out

    def named_outputs(self, *inputs: Tensor) -> dict[str, Tensor]:
        return self._read_out(*self.network(*inputs))

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.named_outputs(*inputs).values())


class Input(NamedTuple):
    name: str
    free_axes: tuple[str, ...]
    width: int


def graphs() -> Iterator[tuple[str, onnx.ModelProto]]:
    for architecture in SIZES:
        for part, (network, inputs) in part_networks(architecture).items():
            yield f"{architecture}-{part}", _with_external_weights(_simplified(_traced(network, inputs)), len(inputs))
    network, inputs = domain_network()
    yield "domain", _with_external_weights(_simplified(_traced(network, inputs)), len(inputs))
    for layers in range(MOST_LAYERS + 1):
        step = Exported(PlausibilityStep(12, [3] * layers, 2, 2, summing=True), _plausibilities)
        inputs = [Input("state", ("streams",), 12 + 6 * layers), Input("vector", ("streams",), 12)]
        yield f"topic-{layers}", _repeated(_traced(step, inputs, any_sizes=True))


def part_networks(architecture: Architecture) -> dict[str, tuple[Exported, list[Input]]]:
    networks = PartNetworks(architecture)
    word = lexicon.POSSIBLE.stop + SIZES[architecture].embedding + len(Shape._fields)
    described = word + features.ADDED_COLUMNS

    if isinstance(networks.correction, NeighbourCorrection):
        widths = {"earlier": width(CATEGORIES), "later": width(CATEGORIES), "same_word": 1}
        pair = [Input(name, ("pairs",), columns) for name, columns in widths.items()]
        correction = Exported(networks.correction, _neighbour_errors), pair
    else:
        correction = _reading(networks.correction, described, _repairs)
    return {
        "speech": _reading(networks.speech, word, _expectations),
        "category": _reading(networks.category, word, partial(_labels, CATEGORIES)),
        "correction": correction,
        "subclause": _reading(networks.subclause, described, _clauses),
        "case_frame": _reading(networks.case_frame, described, partial(_labels_so_far, OUTPUTS["case_frame"])),
    }


def domain_network() -> tuple[Exported, list[Input]]:
    network = DomainNetwork(MOST_INTENTS, MOST_SLOTS)

    def read_out(rows: Tensor, evidence: Tensor, intents: Tensor) -> dict[str, Tensor]:
        questions, slots = torch.split(network.slot_scores(evidence.sum(1)), [NO_SLOT, 1 + MOST_SLOTS], -1)
        slots = torch.cat([questions.sigmoid(), slots.softmax(-1)], -1)
        return {"rows": rows, "slot_activations": slots, "intent_activations": intents.softmax(-1)}

    return _reading(network, DOMAIN_ROW, read_out)


def _reading(network: Any, columns: int, read_out: Callable[..., dict[str, Tensor]]) -> tuple[Exported, list[Input]]:
    inputs = [Input("words", ("streams", "new"), columns), Input("past", ("streams", "old"), network.remembered)]
    return Exported(network, read_out), inputs


def _expectations(rows: Tensor, scores: Tensor) -> dict[str, Tensor]:
    return {"rows": rows, "expected": torch.cat([activations(scores, BASIC), scores[..., width(BASIC) :]], -1)}


def _labels(outputs: Outputs, rows: Tensor, scores: Tensor) -> dict[str, Tensor]:
    """`winners` has each question's most active unit."""
    questions = by_question(scores, outputs)
    first_units = torch.tensor([answers.start for answers in units(outputs).values()])
    winners = torch.cat([answers.argmax(-1, keepdim=True) for answers in questions], -1) + first_units
    return {"rows": rows, "activations": activations(scores, outputs), "winners": winners}


def _labels_so_far(outputs: Outputs, rows: Tensor, evidence: Tensor) -> dict[str, Tensor]:
    return _labels(outputs, rows, evidence.sum(1))


def _clauses(rows: Tensor, evidence: Tensor, turn: Tensor) -> dict[str, Tensor]:
    return _labels_so_far(OUTPUTS["subclause"], rows, evidence) | {"turn": activations(turn, TURN)}


def _repairs(*found: Tensor) -> dict[str, Tensor]:
    rows, evidence, equalities, _ = Repairs(*found)
    so_far = activations(evidence.sum(1), OUTPUTS["correction"])
    return {"rows": rows, "activations": so_far, "evidence": evidence, "equalities": equalities}


def _neighbour_errors(equal: Tensor, errors: Tensor) -> dict[str, Tensor]:
    return {"equal": equal, "errors": errors.softmax(-1)[..., 1]}


def _plausibilities(state: Tensor, scores: Tensor) -> dict[str, Tensor]:
    """Each class has its own logistic unit, so that none or several can be plausible."""
    return {"next_state": state, "row": torch.cat([state, scores.sigmoid()], 1)}


def _traced(exported: Exported, inputs: list[Input], any_sizes: bool = False) -> onnx.ModelProto:
    """The weights become further inputs, under their names in the network."""
    examples = tuple(torch.zeros(*range(2, 2 + len(axes)), columns) for _, axes, columns in inputs)
    weights = exported.network.state_dict()
    for array in weights.values():
        # The exporter would take equal weights for one.
        array.normal_(std=0.1)
    free_axes = {name: dict(enumerate(axes)) for name, axes, _ in inputs}
    if any_sizes:
        # The runtime fixes an axis with such a name to the size that the weight has.
        free_axes |= {name: {axis: f"{name}:{axis}" for axis in range(array.ndim)} for name, array in weights.items()}
        free_axes |= {name: dict(enumerate((*axes, f"{name} width"))) for name, axes, _ in inputs}
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter unrolls an Elman layer, and so fixes the number of words.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            exported,
            examples,
            file,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=_OPSET,
            export_params=False,
            do_constant_folding=False,
            input_names=[*(name for name, _, _ in inputs), *weights],
            output_names=list(exported.named_outputs(*examples)),
            dynamic_axes=free_axes,
        )
    model = onnx.load_from_string(file.getvalue())
    for node in model.graph.node:
        node.ClearField("name")
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    return model


def _simplified(model: onnx.ModelProto) -> onnx.ModelProto:
    """Does now what the runtime would otherwise do at every start."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = f"{folder}/graph.onnx"
        onnxruntime.InferenceSession(model.SerializeToString(), options, disabled_optimizers=HARMFUL_OPTIMIZERS)
        simplified = onnx.load(options.optimized_model_filepath)
    return helper.make_model(simplified.graph, opset_imports=model.opset_import, ir_version=model.ir_version)


def _with_external_weights(model: onnx.ModelProto, real_inputs: int) -> onnx.ModelProto:
    """As constants, the runtime can rearrange them once and for all."""
    for weight in model.graph.input[real_inputs:]:
        sizes = [axis.dim_value for axis in weight.type.tensor_type.shape.dim]
        placeholder = model.graph.initializer.add(name=weight.name, dims=sizes, data_type=onnx.TensorProto.FLOAT)
        placeholder.data_location = onnx.TensorProto.EXTERNAL
        placeholder.external_data.add(key="location", value="the model file")
    del model.graph.input[real_inputs:]
    return model


def _repeated(step: onnx.ModelProto) -> onnx.ModelProto:
    """From one step, a graph that takes `words` and the `first_state`, and gives a row for each word."""
    weights = list(step.graph.input[2:])
    body = helper.make_graph(step.graph.node, "step", step.graph.input[:2], step.graph.output)
    scan = helper.make_node("Scan", ["first_state", "words"], ["last", "rows"], body=body, num_scan_inputs=1)
    inputs = [
        helper.make_tensor_value_info("words", onnx.TensorProto.FLOAT, ["new", "streams", "vector width"]),
        helper.make_tensor_value_info("first_state", onnx.TensorProto.FLOAT, ["streams", "state width"]),
    ]
    rows = helper.make_tensor_value_info("rows", onnx.TensorProto.FLOAT, None)
    graph = helper.make_graph([scan], "topic", [*inputs, *weights], [rows])
    return helper.make_model(graph, opset_imports=step.opset_import, ir_version=step.ir_version)
