"""Records a store as today's release writes it: `python -m tests.recorded.record tests/recorded/format-N`.

A recording is never made again or edited, as it stands for data that is out in the world. A new format gets a new one.
"""

import gzip
import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from events.payments.intents import Intent
from spadille.accounts.wallet import LEDGER, Transfer
from spadille.rules import VARIANT_NAMES
from spadille.times import now_ms
from tests.harness.deployment import Deployment
from tests.harness.processes import RedisServer, eventually
from tests.harness.receiver import LOOPBACK, Receiver

# So that every deadline has passed by the time a test opens the recording.
CLOCKS = {"turn_seconds": 30, "lobby_seconds": 30}


def record(folder):
    folder.mkdir()
    with (
        tempfile.TemporaryDirectory() as scratch,
        RedisServer(Path(scratch, "redis")) as redis,
        closing(Receiver(status=500)) as receiver,
        closing(Deployment(scratch, redis.url, WEBHOOK_ALLOW=LOOPBACK, RAKE_BPS=250)) as service,
    ):
        facts, proofs = play(service, receiver, Path(scratch))
        service.close()
        for name, flags in (("games", ()), ("all", ("--all",))):
            command(service, "export", *flags, "--output", folder / f"{name}.jsonl.gz")
        save(folder / "store.jsonl.gz", commands_for(redis.client, service.settings["KEY_PREFIX"]))
        save(folder / "proofs.jsonl.gz", proofs)
        save(folder / "facts.jsonl.gz", [facts])


def play(service, receiver, scratch):
    luck, container = Random(1), service.container()
    players = [service.player(name=name) for name in ("Ann", "Bo", "Cy", "Zoë")]

    def table(seated=players, **settings):
        return service.table(**{"max_players": len(seated), **settings}).seat(*seated)

    archived = table(players[:2])
    archived.play_out()
    command(service, "archive", "--older-than", "0", "--output", scratch / "archive")
    finished = [table(variant=variant) for variant in VARIANT_NAMES]
    for each in finished:
        each.play_out()
    webhook = service.platform.post("/v1/webhooks", {"url": receiver.url, "types": ["game_cancelled"]})
    cancelled = table(players[:1], max_players=2)
    cancelled.move(service.admin, "cancel")
    cancelled.settled()
    eventually(lambda: receiver.received)
    service.workers[0].kill()

    half_played = [
        half_play(lambda variant=variant: table(variant=variant, **CLOCKS), luck) for variant in VARIANT_NAMES
    ]
    owing, resolved, betting = table(players[:2]), table(players[:2]), table(**CLOCKS)
    for each in (owing, resolved):
        each.knock_out()
    betting.move(betting.knock_out(), "side-bets", on=betting.view()["waiting_for"][0], amount=40)
    betting.knock_out()
    service.admin.post(f"/v1/admin/obligations/{next(iter(container.games.load(resolved.id).state.debts))}/resolve")
    lobby = service.table(currency="CHIP", private=True, **CLOCKS)
    lobby.seat(service.guest(), invite=lobby.view()["invite"])
    # As an API process leaves it by dying between the debit and the append.
    intent = Intent(Transfer("cut-short", players[0].id, owing.id, "ante", 100, "USD"), LEDGER, now_ms())
    container.intents.open(intent)
    container.ledger.debit(intent.transfer)

    waiting = service.table(**CLOCKS)
    requests = [
        (players[0], f"{waiting.path}/ante", {"client_seed": "mine"}),
        (service.platform, f"/v1/players/{players[1].id}/deposits", {"amount": 77, "currency": "USD"}),
        (service.platform, "/v1/games", {"ante": 5, **CLOCKS}),
    ]
    repeats = [
        {"player": who.id, "path": path, "body": body, "key": "kept", "answer": who.post(path, body, "kept")}
        for who, path, body in requests
    ]
    games = service.admin.get("/v1/games", limit=100)["items"]
    facts = {
        "players": [
            {"id": each.id, "external_id": each.external_id, "balance": each.balance()}
            | {"name": each.get("/v1/players/me")["name"]}
            for each in players
        ],
        "views": games,
        "half_played": [each.id for each in (*half_played, betting)],
        "lobby": lobby.id,
        "repeats": repeats,
        "obligations": [each["id"] for each in service.admin.get("/v1/admin/obligations")["items"]],
        "webhook": webhook | {"pending": cancelled.id},
    }
    return facts, [players[0].get(f"{each.path}/proof") for each in (*finished, cancelled)]


def half_play(new_table, luck):
    while True:
        table = new_table()
        if all(table.step(luck)["game"]["status"] == "playing" for _ in range(2)):
            return table


def command(service, *arguments):
    done = service.command(*arguments)
    assert done.returncode == 0, done.stderr


def commands_for(redis, prefix):
    """The Redis commands that make each key again, with the prefix left off. It owes nothing to the exporter."""
    for key in sorted(set(redis.scan_iter(f"{prefix}:*"))):
        name = key.removeprefix(f"{prefix}:")
        match redis.type(key):
            case "string":
                yield ["SET", name, redis.get(key)]
            case "hash":
                yield ["HSET", name, *flat(redis.hgetall(key).items())]
            case "set":
                yield ["SADD", name, *sorted(redis.smembers(key))]
            case "list":
                yield ["RPUSH", name, *redis.lrange(key, 0, -1)]
            case "zset":
                members = redis.zrange(key, 0, -1, withscores=True)
                yield ["ZADD", name, *flat((int(score), member) for member, score in members)]
            case "stream":
                yield from (["XADD", name, entry, *flat(fields.items())] for entry, fields in redis.xrange(key))
        if (ttl := redis.pttl(key)) > 0:
            yield ["PEXPIRE", name, ttl]


def flat(pairs):
    return [word for pair in pairs for word in pair]


def save(path, values):
    path.write_bytes(gzip.compress("".join(json.dumps(value) + "\n" for value in values).encode(), mtime=0))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
