"""Sets of values that may grow, described so that a generated client takes a value that it has not heard of."""

from collections.abc import Iterator
from typing import Any

from spadille.rules import STATUSES

# A game's statuses are the one set in an answer that clients may rely on being whole.
_FIXED = frozenset([frozenset(STATUSES)])


def open_growing_sets(document: dict[str, Any]) -> None:
    """Every set that an answer can hold. In a request too, so that a client can send back what it was given."""
    answers = [
        schema
        for name, schema in document["components"]["schemas"].items()
        if schema.get("additionalProperties") is not False or name == "Options"
    ]
    growing = {frozenset(schema["enum"]) for _, schema in _sets(answers)} - _FIXED
    for name, schema in list(_sets(document)):
        if frozenset(schema["enum"]) in growing:
            # The title keeps the name that generators give to the known values.
            known = {"title": name, "type": schema.pop("type"), "enum": schema.pop("enum")}
            schema["anyOf"] = [known, {"type": "string"}]


def _sets(node: Any, name: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Each schema that lists its values, with its field's name. A lone `type` only tells one shape from another."""
    if isinstance(node, list):
        for item in node:
            yield from _sets(item, name)
    elif isinstance(node, dict):
        if "enum" in node and "type" in node and (name != "type" or len(node["enum"]) > 1):
            yield name, node
        for key, inner in node.items():
            yield from _sets(inner, f"{name}_item" if key == "items" else node["name"] if "in" in node else key)
