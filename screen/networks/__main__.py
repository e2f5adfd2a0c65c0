"""Writes the graphs that ship with the package."""

from screen.networks.exporting import graphs
from screen_modules.networks.runtime import GRAPHS

for name, graph in graphs():
    (GRAPHS / f"{name}.onnx").write_bytes(graph.SerializeToString())
