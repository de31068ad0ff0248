"""Calls to Spadille, as the platform or as one of its players."""

import time
import uuid
from collections.abc import Iterator
from typing import Any

import requests

TRIES = 5
TIMEOUT_SECONDS = 10
WORTH_RETRYING = ("unavailable", "rate_limited", "request_in_progress")


class Problem(Exception):
    """A refusal that trying again would not change."""

    def __init__(self, body: dict[str, Any]) -> None:
        super().__init__(f"{body['code']}: {body['detail']}")
        self.body = body


class Client:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self.token = token

    def get(self, path: str, **query: Any) -> Any:
        return self._send("GET", path, {}, params=query)

    def post(self, path: str, **body: Any) -> Any:
        # One key for every try, so that the request takes effect once.
        return self._send("POST", path, {"Idempotency-Key": str(uuid.uuid4())}, json=body)

    def items(self, path: str, **query: Any) -> Iterator[Any]:
        """Every item of a list, page by page."""
        while True:
            page = self.get(path, **query)
            yield from page["items"]
            if page["next_cursor"] is None:
                return
            query["cursor"] = page["next_cursor"]

    def _send(self, method: str, path: str, headers: dict[str, str], **options: Any) -> Any:
        headers = headers | {"Authorization": f"Bearer {self.token}"}
        for _ in range(TRIES):
            try:
                answer = requests.request(method, self.url + path, headers=headers, timeout=TIMEOUT_SECONDS, **options)
            except (requests.ConnectionError, requests.Timeout):
                time.sleep(1)
                continue
            if answer.ok:
                return answer.json()
            if answer.json()["code"] not in WORTH_RETRYING:
                raise Problem(answer.json())
            time.sleep(int(answer.headers["Retry-After"]))
        raise RuntimeError(f"{method} {path} did not get through in {TRIES} tries.")
