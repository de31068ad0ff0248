"""One client's Server-Sent Events. It keeps a version and no queue, so a slow client costs no memory."""

from collections.abc import Iterator

import orjson

from events.games import Game, Games
from service.live.hub import Watch
from spadille.rules import Event, Refusal, audience, show
from spadille.storage.connections import STORE_ERRORS

KEEP_ALIVE_SECONDS = 15
RETRY_SECONDS = 0.5
PAGE_EVENTS = 200
# Small, so that a client that has stopped reading soon blocks the write, which then times out.
SEND_BUFFER_BYTES = 32 * 1024


class Stream:
    def __init__(self, games: Games, watch: Watch, after: int) -> None:
        self._games = games
        self._watch = watch
        self._sent = after
        watch.writer.send_ahead_at_most(SEND_BUFFER_BYTES)

    def __iter__(self) -> Iterator[bytes]:
        # Something at once, so that proxies pass the headers on.
        yield b"retry: 1000\n\n"
        watch, unsure = self._watch, True
        while watch.open:
            try:
                yield from self._catch_up(unsure)
                unsure = False
            except (Refusal, *STORE_ERRORS) as error:
                if isinstance(error, Refusal) and error.code == "not_found":
                    return
                unsure = True
            while not (watch.wait(RETRY_SECONDS) if unsure else watch.wait(KEEP_ALIVE_SECONDS, self._push)):
                yield b": keep-alive\n\n"
                if unsure:
                    break
            # Sends what a push has left.
            yield b""

    def close(self) -> None:
        self._watch.close()

    def _push(self) -> bool:
        """The usual case, in the listener's own turn: the news is in memory, and the socket has room for it."""
        room = self._watch.room
        game = self._games.remembered(room.game_id, room.version)
        if game is None or not game.recent[0].version - 1 <= self._sent <= game.state.version:
            return False
        return self._watch.writer.offer(b"".join(self._pages(game)))

    def _catch_up(self, unsure: bool) -> Iterator[bytes]:
        """`unsure`: an event may have come while nobody was listening for it."""
        game = self._games.load(self._watch.room.game_id) if unsure else self._watch.latest()
        if game.state.version < self._sent:
            # A failover has lost events that this client saw. Connecting again tells it so.
            self.close()
        yield from self._pages(game)

    def _pages(self, game: Game) -> Iterator[bytes]:
        while self._sent < game.state.version and (events := self._games.events(game, self._sent, PAGE_EVENTS)):
            self._sent = events[-1].version
            yield b"".join([self._frame(game, event) for event in events])

    def _frame(self, game: Game, event: Event) -> bytes:
        room, viewer = self._watch.room, self._watch.viewer
        if room.frames_token != game.token:
            room.frames, room.frames_token = {}, game.token
        key = (event.version, audience(event, game.state, viewer))
        frame = room.frames.get(key)
        if frame is None:
            frame = b"id: %d\ndata: %b\n\n" % (event.version, orjson.dumps(show(event, game.state, viewer)))
            if event.version >= game.recent[0].version:
                room.frames[key] = frame
        return frame
