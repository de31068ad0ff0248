"""One client's Server-Sent Events. It keeps a version and no queue, so a slow client costs no memory."""

from collections.abc import Iterator

import orjson

from events.access.names import KeyNames
from events.store.games import Game, Games
from events.store.heavy_reads import event_pages
from events.store.unreadable import Unreadable
from service.streaming.hub import Watch
from spadille.rules import Event, Refusal, audience
from spadille.storage.connections import STORE_ERRORS

KEEP_ALIVE_SECONDS = 15
RETRY_SECONDS = 0.5


class Stream:
    def __init__(self, games: Games, names: KeyNames, watch: Watch, after: int) -> None:
        self._games = games
        self._names = names
        self._watch = watch
        self._sent = after

    def __iter__(self) -> Iterator[bytes]:
        # Something at once, so that proxies pass the headers on.
        yield b"retry: 1000\n\n"
        watch, unsure = self._watch, True
        while watch.open:
            try:
                yield from self._catch_up(unsure)
                unsure = False
            except Unreadable:
                # Connecting again says why.
                return
            except (Refusal, *STORE_ERRORS) as error:
                if isinstance(error, Refusal) and error.code == "not_found":
                    return
                unsure = True
            while not watch.wait(RETRY_SECONDS if unsure else KEEP_ALIVE_SECONDS):
                yield b": keep-alive\n\n"
                if unsure:
                    break

    def close(self) -> None:
        self._watch.close()

    def _catch_up(self, unsure: bool) -> Iterator[bytes]:
        """`unsure`: an event may have come while nobody was listening for it."""
        game = self._games.load(self._watch.room.game_id) if unsure else self._watch.latest()
        if game.state.version < self._sent:
            # A failover has lost events that this client saw. Connecting again tells it so.
            self.close()
        for events in event_pages(self._games, game, self._sent):
            self._sent = events[-1].version
            yield b"".join([self._frame(game, event) for event in events])

    def _frame(self, game: Game, event: Event) -> bytes:
        viewer, frames = self._watch.caller.viewer, self._watch.room.frames_at(game.token)
        key = (event.version, audience(event, game.state, viewer))
        frame = frames.get(key)
        if frame is None:
            frame = b"id: %d\ndata: %b\n\n" % (event.version, orjson.dumps(self._names.show(event, game.state, viewer)))
            if event.version >= game.recent[0].version:
                frames[key] = frame
        return frame
