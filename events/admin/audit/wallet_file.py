"""Reads the statement of a platform's wallet: a CSV, as a database or a spreadsheet saved it, one row at a time."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from events.admin.audit.bad_file import BadFile
from spadille.ids import is_game_id
from spadille.settings import CURRENCY_PATTERN

COLUMNS = ("transaction_id", "type", "amount", "currency", "external_id", "game_id")
TYPES = ("debit", "credit", "rollback")
SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 100
MAX_LINE_CHARACTERS = 2**20
MAX_CELL_CHARACTERS = 256

# A game's rows that move no player's money: the rake of GET /v1/transactions, and the `/close` call.
_OTHER_TYPES = ("rake", "close")
_ID = re.compile(r"[0-9a-z]{16}")
_AMOUNT = re.compile(r"([-+\u2212]?)([0-9]{1,15})")
# Marks that no language takes for a decimal point.
_THOUSANDS = re.compile(r"(?<=[0-9])[ '\u00a0\u2009\u202f\u2019](?=[0-9]{3}(?![0-9]))")


class Row(NamedTuple):
    line: int
    transaction_id: str
    type: str
    amount: int
    currency: str
    external_id: str
    game_id: str


def read_rows(path: Path) -> Iterator[Row | None]:
    """None for a row that is about no stake or payout. Raises BadFile, or OSError if the file cannot be opened."""
    lines = _lines(path)
    start, separator, header = _find_header(lines)
    reading = _Reading(header)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield reading.row(line, cells)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(line, f"this row is not CSV, or is cut off ({error})") from None


def _lines(path: Path) -> Iterator[str]:
    with ExitStack() as stack:
        raw: Any = stack.enter_context((gzip.open if path.suffix == ".gz" else open)(path, "rb"))
        number = 1
        try:
            # A byte that is not text matters only in one of our columns.
            encoding = json.detect_encoding(raw.peek(4)[:4])
            text = stack.enter_context(io.TextIOWrapper(raw, encoding, "replace", newline=""))
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise BadFile(number, f"a line may have {MAX_LINE_CHARACTERS:,} characters")
                yield line.strip("\ufeff\x1a")
                number += 1
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise BadFile(number, "the gzip data is damaged or cut off here") from None


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Its line, its separator and its cells. Whatever stands above it is a title."""
    nearest, missing = 1, list(COLUMNS)
    for number, line in zip(range(1, HEADER_WITHIN_LINES + 1), lines, strict=False):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
            names = [_plain(cell) for cell in cells]
            lacking = [column for column in COLUMNS if _plain(column) not in names]
            if twice := [column for column in COLUMNS if not lacking and names.count(_plain(column)) > 1]:
                raise BadFile(number, f"two columns are called {twice[0]}. Remove or rename the one that is not meant")
            if not lacking:
                return number, separator, names
            if len(lacking) < len(missing):
                nearest, missing = number, lacking
    raise BadFile(
        nearest,
        f"there is no column called {' or '.join(missing)}. A statement is a CSV whose header, "
        f"within {HEADER_WITHIN_LINES} lines of the top, names {', '.join(COLUMNS)}",
    )


def _plain(name: str) -> str:
    """`Game ID`, `gameId` and `game_id` are one name."""
    return re.sub(r"[\W_]", "", name).casefold()


class _Reading:
    def __init__(self, header: list[str]) -> None:
        self._header = header
        self._places = [header.index(_plain(column)) for column in COLUMNS]
        self._debits_are_negative: bool | None = None

    def row(self, line: int, cells: list[str]) -> Row | None:
        width = len(self._header)
        if len(cells) > width and any(map(str.strip, cells[width:])):
            raise BadFile(line, f"it has more cells than the header's {width}. Quote a value that holds the separator")
        values = [cells[place].strip() if place < len(cells) else "" for place in self._places]
        transaction_id, kind, amount, currency, external_id, game_id = values
        kind, game_id = kind.lower(), game_id.lower()
        if kind not in TYPES:
            if kind in _OTHER_TYPES or self._is_no_movement(cells, kind, game_id):
                return None
            raise BadFile(line, f"its type is {kind[:40]!r}. A game's row has one of {', '.join(TYPES)}")
        for column, value in zip(COLUMNS, values, strict=True):
            _check_cell(line, column, value)
        return Row(line, transaction_id, kind, self._amount(line, kind, amount), currency.upper(), external_id, game_id)

    def _is_no_movement(self, cells: list[str], kind: str, game_id: str) -> bool:
        """A total, a footnote or the platform's own kind of row, or the header again."""
        if kind == "type":
            return [_plain(cell) for cell in cells] == self._header
        cut_off = len(cells) <= max(self._places) and any(map(_ID.search, cells))
        return not (is_game_id(game_id) or cut_off)

    def _amount(self, line: int, kind: str, text: str) -> int:
        if not (found := _AMOUNT.fullmatch(_THOUSANDS.sub("", text))):
            fault = "ambiguous" if re.fullmatch(r"[-+]?[0-9]*[.,][0-9.,]+", text) else "not a plain whole number"
            raise BadFile(
                line,
                f"the amount {text[:40]!r} is {fault}. Export whole minor units in plain digits, "
                "as the wallet was sent them: 100 for 1.00 USD",
            )
        amount, negative = int(found[2]), found[1] not in ("", "+")
        if amount and kind == "debit" and self._debits_are_negative is None:
            self._debits_are_negative = negative
        if amount and negative != (kind == "debit" and self._debits_are_negative):
            raise BadFile(
                line,
                f"the sign of this {kind}'s amount, {text!r}, is ambiguous: it may be a reversal. "
                "Export amounts with no sign, or with a minus on every debit and on nothing else",
            )
        return amount


def _check_cell(line: int, column: str, value: str) -> None:
    # A platform may have erased the player.
    if not value and column != "external_id":
        raise BadFile(line, f"it has no {column}. Give Spadille's movements only, each with all of its values")
    if len(value) > MAX_CELL_CHARACTERS:
        raise BadFile(line, f"its {column} is longer than {MAX_CELL_CHARACTERS} characters")
    if "\ufffd" in value:
        raise BadFile(line, f"its {column} is not in UTF-8. Save the file as CSV UTF-8")
    if column == "currency" and not re.fullmatch(CURRENCY_PATTERN, value.upper()):
        raise BadFile(line, f"its currency, {value!r}, is not a code such as USD")
    if column in ("transaction_id", "game_id") and not (value.isascii() and value.isprintable()):
        raise BadFile(line, f"its {column}, {value!a}, has a character that no id of Spadille's has")
