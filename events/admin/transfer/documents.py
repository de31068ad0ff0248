"""Reads the JSON objects in a file, one at a time, however it was saved.

It takes JSON Lines and pretty-printed JSON alike, in UTF-8, UTF-16 or UTF-32, with or without a byte order mark,
gzipped or not. An array at the top stands for its items.
"""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from events.admin.audit.bad_file import BadFile as BadFile

MAX_DOCUMENT_CHARACTERS = 64 * 2**20
MAX_DEPTH = 64

_GZIP = b"\x1f\x8b"
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_BRACKET = re.compile(r"[\[\]{}]")
# With a byte order mark, which joining files can leave between documents, and the end mark of DOS.
_GAP = re.compile(r"[\s\ufeff\x1a]*")


class Document(NamedTuple):
    line: int
    value: dict[str, Any]


def read_documents(path: Path) -> Iterator[Document]:
    """Raises BadFile, or OSError if the file cannot be opened."""
    held: list[str] = []
    start = size = depth = 0
    for number, line in _lines(path):
        if not held:
            start, size, depth = number, 0, 0
        held.append(line)
        size += len(line)
        if size > MAX_DOCUMENT_CHARACTERS:
            raise BadFile(start, f"the JSON that starts here does not end within {MAX_DOCUMENT_CHARACTERS} characters")
        # No string spans lines, so each line's brackets can be counted by themselves.
        for bracket in _BRACKET.finditer(_STRING.sub("", line)):
            depth += 1 if bracket[0] in "[{" else -1
            if depth > MAX_DEPTH:
                raise BadFile(start, f"the JSON is nested deeper than {MAX_DEPTH} levels")
        # A whole object at the margin, inside an object: the line before it was damaged.
        intruder = len(held) == 2 and held[0].startswith('{"') and line.startswith('{"')
        if depth <= 0 or intruder:
            yield from _parse("".join(held), start)
            held = []
    yield from _parse("".join(held), start)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with ExitStack() as stack:
        raw: Any = stack.enter_context(path.open("rb"))
        number = 1
        try:
            if raw.peek(2).startswith(_GZIP):
                raw = stack.enter_context(gzip.GzipFile(fileobj=raw))
            # A byte that is not text then fails its own line, as a fault in the JSON or in what that holds.
            text = stack.enter_context(io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), "replace"))
            while line := text.readline(MAX_DOCUMENT_CHARACTERS + 1):
                yield number, line
                number += 1
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise BadFile(number, "the gzip data is damaged or cut off here") from None


def _parse(text: str, start: int) -> Iterator[Document]:
    place = _past_gap(text, 0)
    while place < len(text):
        try:
            value, place = _DECODER.raw_decode(text, place)
        except json.JSONDecodeError as error:
            stop = start + text.count("\n", 0, min(error.pos, len(text.rstrip())))
            where = f"column {error.colno}" if stop == start else f"line {stop}"
            raise BadFile(start, f"this is not JSON, or is cut off ({error.msg}: {where})") from None
        except (ArithmeticError, ValueError) as error:
            raise BadFile(start, f"this is not sound JSON: {error}") from None
        for each in value if isinstance(value, list) else [value]:
            if not isinstance(each, dict):
                raise BadFile(start, "a proof or a record of an export is a JSON object, and this is not one")
            yield Document(start, each)
        place = _past_gap(text, place)


def _past_gap(text: str, place: int) -> int:
    gap = _GAP.match(text, place)
    assert gap
    return gap.end()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers disagree on a repeated key, so such a file could show one game and prove another."""
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("an object has the same key twice")
    return members


def _fraction(text: str) -> int | float:
    """Some tools write 100 as 100.0, or as 1e2."""
    exact = Decimal(text)
    return int(exact) if exact.adjusted() < 19 and exact == exact.to_integral_value() else float(text)


def _constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_fraction, parse_constant=_constant)
