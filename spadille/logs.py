"""Log lines: one JSON object each, on standard error, so that nobody's text can forge a line."""

import logging

import orjson

from spadille.rules import rfc3339


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": rfc3339(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().encode(errors="replace").decode(),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info).encode(errors="replace").decode()
        return orjson.dumps(line).decode()


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    # RQ says four things about every job, and sets its own loggers' levels.
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or not record.name.startswith("rq."))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
