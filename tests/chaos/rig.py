"""The processes of a chaos run. Each of the service's reaches the store through a proxy of its own."""

import contextlib
from pathlib import Path

import requests

from tests.chaos.outside import Outside
from tests.chaos.proxy import Proxy
from tests.harness.client import Client
from tests.harness.deployment import Deployment
from tests.harness.processes import RedisServer, eventually


@contextlib.contextmanager
def rig(folder, apis, workers):
    with contextlib.ExitStack() as stack:
        yield Rig(stack, Path(folder), apis, workers)


class Rig:
    """`service.api` reaches Redis directly, and is left out of the faults and the play: it gives the evidence."""

    def __init__(self, stack, folder, apis, workers):
        self._stack = stack
        self.redis = stack.enter_context(RedisServer(folder / "store", "--appendfsync", "always"))
        self.queue = stack.enter_context(RedisServer(folder / "queue", "--appendonly", "no"))
        self.outside = stack.enter_context(Outside())
        self.service = Deployment(
            folder / "service", self.redis.url, workers=0, QUEUE_URL=self.queue.url, **self.outside.settings()
        )
        stack.callback(self.service.close)
        self.workers = [self.behind_proxy(self.service.add_worker) for _ in range(workers)]
        self.apis = [self.behind_proxy(self.service.add_api) for _ in range(apis)]
        self.service.platform.post("/v1/webhooks", self.outside.subscription())

    def behind_proxy(self, add, **settings):
        proxy = self._stack.enter_context(Proxy(self.redis.port))
        process = add(REDIS_URL=proxy.url, **settings)
        process.proxy = proxy
        return process

    def restart(self, process):
        process.kill()
        process.start()
        if process in self.apis:
            eventually(lambda: _answers(process), 300)

    def revive(self):
        """A process that starts while Redis is away exits. Start it again, as a supervisor would."""
        for process in (*self.apis, *self.workers):
            if process.popen.poll() is not None:
                self.restart(process)


def _answers(api):
    if api.popen.poll() is not None:
        api.start()
    with contextlib.suppress(requests.RequestException):
        return Client(api.url).send("GET", "/healthz", timeout=5).ok
