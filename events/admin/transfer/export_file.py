"""An export as a whole: a header, records and an end, each with a check that covers it and all before it."""

import gzip
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import orjson

from events.admin.transfer.documents import BadFile, Document
from events.admin.transfer.records import ALL, FORMAT, GAMES, VERSION, GameRecord, Json, KeyRecord, read_game, read_key
from spadille.rules import Unsound, parse_time, rfc3339
from spadille.storage.startup import FORMAT_VERSION
from spadille.times import now_ms


def check_of(earlier_check: str, line: Json) -> str:
    """Of the values and not the bytes, so that the file may be saved again in another way."""
    content = orjson.dumps({name: line[name] for name in line if name != "check"}, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(earlier_check.encode() + content).hexdigest()[:16]


@contextmanager
def writing(
    path: Path, holds: str, partitions: int, *, replace: bool = True, live_at: int | None = None
) -> Iterator[Callable[[Json], None]]:
    """Gives the function that writes a line. The file, mode 0600, gets its name only when it is whole and on disk.

    `live_at` is the moment of a backup that was taken while play went on.
    """
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise OSError("an export goes to an ordinary file, and this is not one")
    descriptor, draft = tempfile.mkstemp(prefix=f".{path.name}.", suffix=".part", dir=path.parent)
    check = ""

    def write(line: Json) -> None:
        nonlocal check
        check = check_of(check, line)
        output.write(orjson.dumps(line | {"check": check}, option=orjson.OPT_APPEND_NEWLINE))

    try:
        with open(descriptor, "wb") as file:
            with ExitStack() as stack:
                output: Any = stack.enter_context(gzip.GzipFile("", "wb", 6, file)) if path.suffix == ".gz" else file
                store = {"store_format": FORMAT_VERSION, "partitions": partitions, "at": rfc3339(live_at or now_ms())}
                live = {"live": True} if live_at else {}
                write({"type": "header", "format": FORMAT, "version": VERSION, "holds": holds, **store, **live})
                yield write
                write({"type": "end"})
            file.flush()
            os.fsync(descriptor)
        if not replace:
            path.touch(0o600, exist_ok=False)
        os.replace(draft, path)
        _sync_folder(path.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def is_header(document: Document) -> bool:
    return document.value.get("format") == FORMAT


class Export:
    """One reading of an export, from its first document on. Every fault is a BadFile."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._documents = iter(documents)
        first = next(self._documents, None)
        if first is None or not is_header(first):
            raise BadFile(first.line if first else 1, "an export starts with its header, and this file does not")
        self._line, header = first
        for name in ("version", "store_format", "partitions"):
            if type(header.get(name)) is not int or header[name] < 1:
                raise BadFile(first.line, f"the header's {name} must be a whole number above 0")
        for name, newest in (("version", VERSION), ("store_format", FORMAT_VERSION)):
            if header[name] > newest:
                raise BadFile(first.line, f"this release reads an export's {name} up to {newest}. Upgrade Spadille")
        if header.get("holds") not in (GAMES, ALL):
            raise BadFile(first.line, f"the header's holds must be {GAMES} or {ALL}")
        self.holds: str = header["holds"]
        self.partitions: int = header["partitions"]
        self.live = bool(header.get("live"))
        # Once the end is read, this stands for the whole file.
        self.check = ""
        self._follow(first)
        self.header_check = self.check

    def records(self, inspect: Callable[[GameRecord], object] | None = None) -> Iterator[GameRecord | KeyRecord]:
        """`inspect` sees a game ahead of its line's check, so that its Unsound can name the event that was changed."""
        for document in self._documents:
            self._line, value = document
            if value.get("type") == "end":
                self._follow(document)
                if extra := next(self._documents, None):
                    raise BadFile(extra.line, "this follows the end of the export. Keep each export in its own file")
                return
            record = self._read(document, inspect)
            self._follow(document)
            yield record
        raise BadFile(self._line, "the file is cut off after this line: its end is missing")

    def _read(self, document: Document, inspect: Callable[[GameRecord], object] | None) -> GameRecord | KeyRecord:
        line, value = document
        if value.get("type") == "key" and self.holds == ALL:
            return read_key(line, value)
        if value.get("type") != "game":
            raise BadFile(line, "this is not a record that such an export has")
        game = read_game(line, value)
        try:
            if inspect:
                inspect(game)
        except Unsound as fault:
            raise BadFile(line, fault.reason, game.game_id, fault.version) from None
        return game

    def _follow(self, document: Document) -> None:
        line, value = document
        try:
            check = check_of(self.check, value)
            if check != value.get("check"):
                check = check_of(self.check, _with_our_times(value))
        except (ArithmeticError, orjson.JSONEncodeError, RecursionError, ValueError):
            raise BadFile(line, "it holds a value that no export has") from None
        if check != value.get("check"):
            raise BadFile(line, "its check fails: it was changed or moved, or the line before it is missing")
        self.check = check


def _with_our_times(value: Any, name: str = "") -> Any:
    """Some tools read a time as a date, and write the same instant in another way."""
    if isinstance(value, dict):
        return {each: _with_our_times(value[each], each) for each in value}
    if isinstance(value, list):
        return [_with_our_times(each) for each in value]
    return rfc3339(parse_time(value)) if name in ("at", "deadline") and isinstance(value, str) else value
