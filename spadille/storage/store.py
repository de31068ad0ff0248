"""The one door to Redis: commands, batches and scripts."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from redis import Redis
from redis.exceptions import NoScriptError

from spadille.storage.keys import Keys

Word = str | bytes | int


class Script:
    """Lua that a full Redis refuses whole, unless `flags` says `allow-oom` or `no-writes`."""

    def __init__(self, source: str, flags: str = "") -> None:
        self.source = f"#!lua{' flags=' + flags if flags else ''}\n{source}"
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()


_RELEASE = Script("if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end", "allow-oom")


class Store:
    def __init__(self, redis: Redis, keys: Keys) -> None:
        self.redis = redis
        self.keys = keys

    def call(self, *words: Word) -> Any:
        return self.redis.execute_command(*words)

    def batch(self, commands: Iterable[Sequence[Word]]) -> list[Any]:
        """Many commands in one round trip. Not atomic, so their keys may have different tags."""
        with self.redis.pipeline(transaction=False) as pipeline:
            for words in commands:
                pipeline.execute_command(*words)
            return pipeline.execute()

    def survey(self, commands: Iterable[Sequence[Word]]) -> list[Any]:
        """A batch of reads in which one that fails gives None, so that one lost partition does not stop the rest."""
        with self.redis.pipeline(transaction=False) as pipeline:
            for words in commands:
                pipeline.execute_command(*words)
            return [None if isinstance(reply, Exception) else reply for reply in pipeline.execute(raise_on_error=False)]

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Word] = ()) -> Any:
        try:
            return self.call("EVALSHA", script.sha, len(keys), *keys, *args)
        except NoScriptError:
            return self.call("EVAL", script.source, len(keys), *keys, *args)

    def release(self, key: str, token: str) -> None:
        """Delete a key that marks something as taken, unless somebody else has taken it since."""
        self.run(_RELEASE, [key], [token])
