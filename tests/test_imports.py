"""Imports point one way, those inside functions too."""

import ast
from graphlib import TopologicalSorter

import pytest

from directqe.config.loading import WORKFLOW_DIR

MODULES = {
    ".".join(path.relative_to(WORKFLOW_DIR).with_suffix("").parts): path
    for path in (WORKFLOW_DIR / "directqe").rglob("*.py")
    if path.stem != "__init__"
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from MODULES.keys() & {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}


@pytest.mark.parametrize("depth", [2, None], ids=["packages", "modules"])
def test_there_is_no_import_cycle(depth):
    graph, edges = TopologicalSorter(), set()
    for module, path in MODULES.items():
        edges |= {tuple(".".join(name.split(".")[:depth]) for name in (module, other)) for other in imported(path)}
    for importer, other in edges:
        graph.add(importer, *{other} - {importer})
    order = list(graph.static_order())  # raises on a cycle, and names it
    assert order.index("directqe.errors") < order.index("directqe.storage")
