"""Headers that a proxy has sent twice. A WSGI server joins the lines with commas."""

from flask import request

# Those that we read and that never hold a comma. The others are lists, or a server's to refuse, or Idempotency-Key.
_SINGLE = (
    "HTTP_AUTHORIZATION",
    "HTTP_LAST_EVENT_ID",
    "HTTP_X_REQUEST_ID",
    "HTTP_ORIGIN",
    "HTTP_ACCESS_CONTROL_REQUEST_METHOD",
)


def merge_repeated_headers() -> None:
    """Lines that differ stay joined, and so are refused or ignored like any other wrong value."""
    environ = request.environ
    for name in _SINGLE:
        if "," in environ.get(name, ""):
            environ[name] = once(environ[name])


def once(value: str) -> str:
    """One copy, if the value is the same text several times over. That text may have commas of its own."""
    if "," not in value:
        return value
    joined = ",".join(part.strip() for part in value.split(",")) + ","
    period = (joined + joined).index(joined, 1)
    return joined[: period - 1] if period < len(joined) else value
