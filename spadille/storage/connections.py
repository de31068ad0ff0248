"""Redis clients that never send a command twice and never wait for long."""

from typing import Any

from redis import BlockingConnectionPool, Redis
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException, RedisError
from redis.retry import Retry

from spadille.settings import SetupError

STORE_ERRORS = (RedisError, RedisClusterException)
TIMEOUT_SECONDS = 2.0
MAX_CONNECTIONS = 64


def connect(url: str, *, text: bool = True) -> Redis:
    """`text` decodes replies; RQ needs bytes."""
    options: dict[str, Any] = {
        "decode_responses": text,
        "protocol": 2,
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        # The client's own retries would run a write again after a lost reply.
        "retry": Retry(NoBackoff(), 0),
    }
    try:
        pool = BlockingConnectionPool.from_url(url, max_connections=MAX_CONNECTIONS, timeout=TIMEOUT_SECONDS, **options)
    except ValueError as error:
        raise SetupError(f"That is not a Redis URL: {error}") from None
    return Redis(connection_pool=pool)
