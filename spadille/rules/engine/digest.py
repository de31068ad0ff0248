"""The digest that a witness signs: a keyed chain over the log. Its bytes are a stored format, and never change."""

import hmac
import json
from collections.abc import Iterable

from spadille.rules.model import Event, Json
from spadille.rules.times import rfc3339

# Not every copy of a proof has these.
_LEFT_OUT = frozenset({"transaction_id", "by", "invite", "wallet", "metadata"})


def _written(game_id: str, event: Event) -> Json:
    data = {name: value for name, value in event.data.items() if name not in _LEFT_OUT}
    if "deadline" in data:
        data["deadline"] = rfc3339(data["deadline"])
    return {**event._asdict(), "game_id": game_id, "at": rfc3339(event.at), "data": data}


def next_digest(server_seed: str, last: str, game_id: str, events: Iterable[Event]) -> str:
    """The key keeps the witness from guessing votes and face-down cards."""
    written = [_written(game_id, event) for event in events]
    text = json.dumps(written, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    return hmac.digest(bytes.fromhex(server_seed), (last + text).encode(), "sha256").hex()
