"""A client for Redis Cluster, made of a plain client for each node.

redis-py's own cannot WAIT on a write's connection, fails a whole pipeline for one lost node, and looks for the
new layout while a request waits.
"""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from redis import Redis
from redis.client import PubSub
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import AskError, ClusterDownError, MovedError, NoScriptError, RedisError, TryAgainError
from redis.exceptions import TimeoutError as NoAnswer

from spadille.storage.errands import Errand
from spadille.storage.replicas import exchange, key_of
from spadille.storage.trips import Words
from spadille.storage.urls import Address
from spadille.times import now_ms

LOOK_SECONDS = 1.0
LOOK_IN_TROUBLE_SECONDS = 0.1
# A script cannot run while its slot is half moved. It waits up to about a second for the move to end.
MAX_ROUNDS = 20
MOVING_PAUSE_SECONDS = 0.05


class Node:
    """Once it has timed out, commands for it fail at once, until it answers a ping."""

    def __init__(self, address: Address, redis: Redis) -> None:
        self.address = address
        self.redis = redis
        self.silent = False
        self._ping = Errand(self._hear)

    def send(self, commands: Sequence[Words], *, asking: bool = False, **options: Any) -> list[Any]:
        if self.silent:
            self._ping.nudge(LOOK_IN_TROUBLE_SECONDS)
            return [NoAnswer(f"The node {self.address[0]}:{self.address[1]} does not answer.") for _ in commands]
        try:
            return exchange(self.redis, commands, asking=asking, **options)
        except RedisError as error:
            if isinstance(error, NoAnswer):
                self.silent = True
                self._ping.nudge(0)
            return [error] * len(commands)

    def _hear(self) -> None:
        self.redis.ping()
        self.silent = False


class Cluster(Redis):
    """Takes single commands, `send`, `pubsub` and `scan_iter`."""

    def __init__(self, seeds: Sequence[Address], open_server: Callable[[Address], Redis]) -> None:
        self._seeds = seeds
        self._open_server = open_server
        self._nodes = {address: Node(address, open_server(address)) for address in seeds}
        self._owners: list[Address | None] = []
        self._failed_at: dict[int, int] = {}
        self._look = Errand(self._learn_layout)
        super().__init__(connection_pool=self._nodes[seeds[0]].redis.connection_pool)

    def execute_command(self, *words: Any, **options: Any) -> Any:
        (reply,) = self.send([words], **options)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def send(self, commands: Sequence[Words], **options: Any) -> list[Any]:
        """Each command's reply, or its error. One is sent again only if a node said that it did not run it."""
        self._know_layout()
        slots = [key_slot(key_of(words).encode()) for words in commands]
        replies: list[Any] = [None] * len(commands)
        waiting = list(range(len(commands)))
        for _ in range(MAX_ROUNDS):
            routes = defaultdict(list)
            for index in waiting:
                routes[self._route(slots[index], replies[index])].append(index)
            for (address, asking), indexes in routes.items():
                answers = self._send_to(address, [commands[index] for index in indexes], asking, options)
                for index, answer in zip(indexes, answers, strict=True):
                    replies[index] = answer
            waiting = [index for index in waiting if isinstance(replies[index], AskError | TryAgainError)]
            if not waiting:
                break
            if any(isinstance(replies[index], TryAgainError) for index in waiting):
                time.sleep(MOVING_PAUSE_SECONDS)
        for slot, reply in zip(slots, replies, strict=True):
            if isinstance(reply, Exception) and not isinstance(reply, NoScriptError):
                self._failed_at[slot] = now_ms()
                self._look.nudge(LOOK_IN_TROUBLE_SECONDS)
        return replies

    def failed_at(self, key: str) -> int:
        return self._failed_at.get(key_slot(key.encode()), 0)

    def primaries(self) -> list[Node]:
        self._know_layout()
        return [self._node(address) for address in sorted(filter(None, set(self._owners)))]

    def pubsub(self, **options: Any) -> PubSub:
        # Every node hears every PUBLISH. A caller that loses this one asks again.
        nodes = self.primaries()
        return random.choice([node for node in nodes if not node.silent] or nodes).redis.pubsub(**options)

    def scan_iter(self, *arguments: Any, **options: Any) -> Iterator[Any]:
        self._learn_layout()
        for node in self.primaries():
            yield from node.redis.scan_iter(*arguments, **options)

    def pipeline(self, *_: Any, **__: Any) -> Any:
        raise TypeError("A pipeline would reach one node only. Use Store.batch.")

    def close(self) -> None:
        for node in list(self._nodes.values()):
            node.redis.close()

    def __del__(self) -> None:
        """The nodes' own clients close themselves."""

    def _route(self, slot: int, last_reply: Any) -> tuple[Address | None, bool]:
        """Where to send a command, and whether as a guest of a node that does not own the slot yet."""
        if not isinstance(last_reply, AskError):
            return self._owners[slot], False
        if isinstance(last_reply, MovedError):
            self._owners[slot] = last_reply.node_addr
            self._look.nudge(LOOK_IN_TROUBLE_SECONDS)
        return last_reply.node_addr, not isinstance(last_reply, MovedError)

    def _send_to(
        self, address: Address | None, commands: Sequence[Words], asking: bool, options: dict[str, Any]
    ) -> list[Any]:
        if address is None:
            return [ClusterDownError("No node serves this key's slot.") for _ in commands]
        replies = self._node(address).send(commands, asking=asking, **options)
        for reply in replies:
            if isinstance(reply, AskError) and not reply.host:
                # No host means the one that answered.
                reply.node_addr = address[0], reply.port
        return replies

    def _node(self, address: Address) -> Node:
        return self._nodes.get(address) or self._nodes.setdefault(address, Node(address, self._open_server(address)))

    def _know_layout(self) -> None:
        if self._owners:
            self._look.nudge(LOOK_SECONDS)
        else:
            self._learn_layout()

    def _learn_layout(self) -> None:
        nodes = list(self._nodes.values())
        random.shuffle(nodes)
        errors = []
        for node in nodes:
            state, ranges = node.send([("CLUSTER", "INFO"), ("CLUSTER", "SLOTS")])
            if error := next((reply for reply in (state, ranges) if isinstance(reply, Exception)), None):
                errors.append(error)
            elif "cluster_state:ok" not in state or not ranges:
                # A node that is cut off from the rest still believes in the old layout.
                errors.append(ClusterDownError("The Cluster is down: CLUSTER INFO does not say cluster_state:ok."))
            else:
                self._adopt(ranges, node.address[0])
                return
        raise errors[0]

    def _adopt(self, ranges: list[Any], asked_host: str) -> None:
        owners: list[Address | None] = [None] * REDIS_CLUSTER_HASH_SLOTS
        members = set(self._seeds)
        for first, last, *servers in ranges:
            addresses = [(host or asked_host, port) for host, port, *_ in servers]
            owners[first : last + 1] = [addresses[0]] * (last + 1 - first)
            members.update(addresses)
        self._nodes = {address: self._node(address) for address in members}
        self._owners = owners
