"""The floor: the API's gunicorn, with the same settings and hooks, and a bare Flask route that makes one Lua XADD."""

from typing import Any

from service.hosting.http_server import Server
from service.hosting.launching import listen


class Floor(Server):
    def load(self) -> Any:
        # Imported here, after gevent has patched the standard library.
        from flask import Flask, request
        from redis import Redis

        app = Flask(__name__)
        append = Redis.from_url(self._settings.redis_url).register_script(
            "return redis.call('XADD', KEYS[1], '*', 'move', ARGV[1])"
        )

        @app.post("/v1/games/<game_id>/draw")
        def draw(game_id: str) -> bytes:
            return b'{"id":"%b"}' % append([game_id], [request.get_data()])

        return app


if __name__ == "__main__":
    listener = listen("127.0.0.1", 0)
    print(f"Listening on port {listener.getsockname()[1]}", flush=True)
    Floor(str(listener.detach())).run()
