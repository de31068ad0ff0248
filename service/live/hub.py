"""Who is watching which game in this process. A watcher hears only that there is news, and reads it by itself."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from gevent import get_hub
from gevent.event import Event as Signal

from events.games import Game, Games
from service.http.writer import Writer
from spadille.rules import Refusal, Viewer

MAX_WATCHES = 9000
MAX_WATCHES_OF_A_PLAYER = 32


class Room:
    """The watchers of one game."""

    __slots__ = ("frames", "frames_token", "game_id", "version", "watches")

    def __init__(self, game: Game) -> None:
        self.game_id = game.state.id
        self.version = game.state.version
        self.watches: set[Watch] = set()
        # The newest events, encoded once for each audience.
        self.frames: dict[Hashable, bytes] = {}
        self.frames_token = ""


class Watch:
    __slots__ = ("_hub", "_shortcut", "_signal", "_woken", "open", "room", "viewer", "writer")

    def __init__(self, hub: "Hub", room: Room, viewer: Viewer, writer: Writer) -> None:
        self._hub = hub
        self.room = room
        self.viewer = viewer
        self.writer = writer
        self._signal = Signal()
        self._woken = False
        self._shortcut: Callable[[], bool] | None = None
        self.open = True

    def wait(self, seconds: float, shortcut: Callable[[], bool] | None = None) -> bool:
        """False if nothing happened in that time. News that `shortcut` deals with, at once, does not end the wait."""
        if not self._woken:
            self._shortcut = shortcut
            # The loop's own timer: the timeout of `wait` is made in Python, and costs more.
            with get_hub().loop.timer(max(seconds, 0)) as timer:  # type: ignore[attr-defined]
                timer.start(self._signal.set)
                self._signal.wait()
            self._shortcut = None
        woken, self._woken = self._woken, False
        self._signal.clear()
        return woken

    def wake(self) -> None:
        if self._woken or not (self.open and self._shortcut and self._shortcut()):
            self._woken = True
            self._signal.set()

    def latest(self) -> Game:
        return self._hub.games.reach(self.room.game_id, self.room.version)

    def close(self) -> None:
        if self.open:
            self.open = False
            self._hub.remove(self)
            self.wake()


class Hub:
    def __init__(self, games: Games) -> None:
        self.games = games
        self.rooms: dict[str, Room] = {}
        self.watching = 0
        self._by_player: defaultdict[str | None, set[Watch]] = defaultdict(set)
        self._closed = False

    def watch(self, game: Game, viewer: Viewer, writer: Writer) -> Watch:
        if self._closed or self.watching >= MAX_WATCHES:
            raise Refusal("unavailable", "This process takes no more streams just now. Connect again.")
        if viewer.player:
            self._require_room_for(viewer.player)
        room = self.rooms.setdefault(game.state.id, Room(game))
        watch = Watch(self, room, viewer, writer)
        room.watches.add(watch)
        self._by_player[viewer.player].add(watch)
        self.watching += 1
        return watch

    def remove(self, watch: Watch) -> None:
        self.watching -= 1
        watch.room.watches.remove(watch)
        if not watch.room.watches:
            del self.rooms[watch.room.game_id]
        self._by_player[watch.viewer.player].remove(watch)
        if not self._by_player[watch.viewer.player]:
            del self._by_player[watch.viewer.player]

    def wake(self, game_id: str, version: int) -> None:
        if room := self.rooms.get(game_id):
            room.version = version
            for watch in room.watches:
                watch.wake()

    def dismiss(self, player: str) -> None:
        for watch in list(self._by_player.get(player, ())):
            watch.close()

    def close(self) -> None:
        self._closed = True
        for watch in [watch for room in self.rooms.values() for watch in room.watches]:
            watch.close()

    def _require_room_for(self, player: str) -> None:
        held = list(self._by_player.get(player, ()))
        if len(held) < MAX_WATCHES_OF_A_PLAYER:
            return
        gone = [watch for watch in held if watch.writer.hung_up()]
        for watch in gone:
            watch.close()
        if not gone:
            raise Refusal("rate_limited", f"You have {MAX_WATCHES_OF_A_PLAYER} streams or waits open. Close one first.")
