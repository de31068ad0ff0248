"""Picks the table for a player who asks for one. One set of settings lives in one partition, so one script decides.

An answer is an offer: for ten seconds the seat counts as taken. A table that is picked before it exists has an offer to
nobody, which the append that opens it removes.
"""

from events.projections import lobby
from events.store import holds
from spadille.ids import new_game_id
from spadille.rules import TABLE, State
from spadille.storage.store import Script, Store, Word
from spadille.times import DAY_MS, now_ms

OFFER_MS = 10_000
_LONGEST_LOBBY_MS = 7 * DAY_MS

_PICK = Script("""
    local lobby, offers, held = unpack(KEYS)
    local prefix, player, seats, now, offer_ms, new_id = unpack(ARGV)
    local open, seated, taken, counts = {}, {}, {}, {}
    local function take(game, who)
      if who == '' then open[game] = true
      elseif not taken[game .. who] then taken[game .. who], counts[game] = true, (counts[game] or 0) + 1 end
    end
    for _, member in ipairs(redis.call('ZRANGE', lobby, '[' .. prefix, '(' .. prefix .. '~', 'BYLEX')) do
      local who, game = string.match(member, '(%w*)|(%w+)$')
      take(game, who)
      seated[game] = counts[game]
    end
    redis.call('ZREMRANGEBYSCORE', offers, '-inf', now)
    for _, member in ipairs(redis.call('ZRANGE', offers, 0, -1)) do
      local who, game = string.match(member, '(%w*)|(%w+)$')
      take(game, who)
    end

    local best, best_rank = nil, -1
    for game in pairs(open) do
      local count = counts[game] or 0
      local rank = count * 1000 + (seated[game] or 0)
      if (taken[game .. player] or count < tonumber(seats)) and redis.call('HEXISTS', held, game) == 0 then
        if taken[game .. player] then return game end
        if rank > best_rank or (rank == best_rank and game < best) then best, best_rank = game, rank end
      end
    end
    if not best then
      if new_id == '' then return end
      best = new_id
      redis.call('ZADD', offers, now + offer_ms, '|' .. best)
    end
    redis.call('ZADD', offers, now + offer_ms, player .. '|' .. best)
    redis.call('PEXPIRE', offers, offer_ms)
    return best
""")


class Matchmaking:
    """`wanted` is the table as it would be opened."""

    def __init__(self, store: Store, wanted: State, player: str) -> None:
        self._store = store
        self._seats = wanted.table.max_players
        self._player = player
        self._opened = store.keys.of_player(player, "matches")
        self._name = lobby.match_name(wanted)
        self._partition = store.keys.partition_for(self._name)

    def pick(self) -> str | None:
        """The id of the table that they were offered, or of the fullest with a seat to spare."""
        return self._run("")

    def pick_or_name_new(self) -> str:
        """The table may not exist yet. Whoever gets its id first opens it."""
        new_id = new_game_id(self._partition)
        picked = str(self._run(new_id))
        if picked == new_id:
            self._store.batch([("SADD", self._opened, new_id), ("PEXPIRE", self._opened, _LONGEST_LOBBY_MS)])
        return picked

    def count_waiting_for_player(self) -> int:
        """Tables that were opened because this player asked, and have not started."""
        opened = list(self._store.call("SMEMBERS", self._opened))
        waiting = lobby.Lobby(self._store).still_open(TABLE, opened)
        if gone := [game_id for game_id in opened if game_id not in waiting]:
            self._store.call("SREM", self._opened, *gone)
        return len(waiting)

    def _run(self, new_id: str) -> str | None:
        names = lobby.KEY, lobby.offers_key(self._name), holds.KEY
        keys = [self._store.keys.in_partition(self._partition, name) for name in names]
        args: list[Word] = [f"match|{self._name}|", self._player, self._seats, now_ms(), OFFER_MS, new_id]
        picked: str | None = self._store.run(_PICK, keys, args)
        return picked
