"""Redis clients that never send a command twice and never wait for long."""

from functools import partial
from typing import Any

from redis import BlockingConnectionPool, Connection, Redis, SSLConnection
from redis.backoff import NoBackoff
from redis.exceptions import RedisError
from redis.retry import Retry

from spadille.settings import Settings, SetupError
from spadille.storage.cluster import Cluster
from spadille.storage.sentinel import FollowingPool, Sentinels
from spadille.storage.urls import CLUSTER, SENTINEL, Address, not_a_url, read_url

STORE_ERRORS = (RedisError,)
TIMEOUT_SECONDS = 2.0
MAX_CONNECTIONS = 64

_NO_QUEUE = "RQ cannot run on Redis Cluster. Set SPADILLE_QUEUE_URL to a single Redis, or to one behind Sentinel."


def connect(url: str, *, text: bool = True) -> Redis:
    """`text` decodes replies; RQ needs bytes. Nothing is sent until the first command."""
    if url.startswith("unix://"):
        try:
            return Redis.from_pool(BlockingConnectionPool.from_url(url, **_pool_options(text)))
        except ValueError:
            raise not_a_url("write unix:///path/to/socket") from None
    place = read_url(url)
    if place.kind == CLUSTER:
        if not text:
            raise SetupError(_NO_QUEUE)
        return Cluster(place.addresses, partial(_server, place.login, place.tls, text))
    if place.kind == SENTINEL:
        sentinels = Sentinels({each: _server(place.sentinel_login, place.tls, True, each) for each in place.addresses})
        options = place.login | (place.tls or {}) | _pool_options(text)
        return Redis.from_pool(FollowingPool(place.name, sentinels, ssl=place.tls is not None, **options))
    return _server(place.login, place.tls, text, place.addresses[0])


def check_queue_url(settings: Settings) -> None:
    """Raises SetupError if a worker could not use it."""
    connect(settings.queue_url or settings.redis_url, text=False).close()


def _server(login: dict[str, Any], tls: dict[str, Any] | None, text: bool, address: Address) -> Redis:
    options = login | (tls or {}) | _pool_options(text) | {"host": address[0], "port": address[1]}
    return Redis.from_pool(
        BlockingConnectionPool(connection_class=Connection if tls is None else SSLConnection, **options)
    )


def _pool_options(text: bool) -> dict[str, Any]:
    return {
        "max_connections": MAX_CONNECTIONS,
        "timeout": TIMEOUT_SECONDS,
        "decode_responses": text,
        "protocol": 2,
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        # The client's own retries would run a write again after a lost reply.
        "retry": Retry(NoBackoff(), 0),
    }
