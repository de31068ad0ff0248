"""CSV that is safe to open in a spreadsheet, and that shows whether it is whole."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

# Where a cell could start a formula. In much of Europe a semicolon starts a cell too. An apostrophe gets another,
# so that a reader can undo this.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-=+@'\uff0d\uff1d\uff0b\uff20])""")


def csv_chunks(columns: Sequence[str], batches: Iterator[Sequence[Mapping[str, Any]]]) -> Iterator[bytes]:
    """A chunk for each batch, none of which may be empty. `last_row` is added, and is true only at the very end."""
    lines: list[Sequence[Any]] = [(*columns, "last_row")]
    batch = next(batches, ())
    while lines or batch:
        following = next(batches, ())
        for number, row in enumerate(batch, 1):
            last = not following and number == len(batch)
            lines.append((*(_inert(row[column]) for column in columns), _inert(last)))
        text = io.StringIO()
        csv.writer(text).writerows(lines)
        yield text.getvalue().encode()
        lines, batch = [], following


def _inert(value: Any) -> Any:
    if isinstance(value, bool):
        return "true" if value else "false"
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
