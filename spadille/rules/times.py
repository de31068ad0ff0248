"""Epoch milliseconds inside, RFC 3339 outside."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


@lru_cache(maxsize=4096)
def _minute(minutes: int) -> str:
    return (_EPOCH + timedelta(minutes=minutes)).isoformat()[:17]


# A move shows the same two moments, its own and the deadline, to everyone at the table.
@lru_cache(maxsize=512)
def rfc3339(ms: int) -> str:
    minutes, rest = divmod(ms, 60_000)
    digits = str(100_000 + rest)  # Padded to SSmmm faster than a format specifier does it.
    return f"{_minute(minutes)}{digits[1:3]}.{digits[3:]}Z"


def parse_time(text: str) -> int:
    """Raises ValueError unless the text is a date and time with an offset."""
    moment = datetime.fromisoformat(text.upper())
    if moment.tzinfo is None:
        raise ValueError("a time needs an offset, such as Z")
    return (moment - _EPOCH) // _MILLISECOND
