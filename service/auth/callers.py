"""Who is calling: a player's token, a key, or a ticket to read one game."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import jwt

from events.access import scopes
from events.access.managed_keys import ManagedKey, id_in
from events.bootstrap import Container
from spadille.ids import is_guest_id
from spadille.rules import ADMIN, PLATFORM, Refusal, Viewer
from spadille.times import DAY_MS, HOUR_MS, now_ms

PLAYER = "player"
TOKEN_MS = DAY_MS
TICKET_MS = 12 * HOUR_MS


class Caller(NamedTuple):
    viewer: Viewer
    # Tells one key from another without giving either away.
    key_id: str | None = None
    scopes: Sequence[str] = ()
    # A key that an admin made. Its scopes alone say what it may do.
    managed: bool = False
    # The player's last sign-out before their token was made.
    since: int = 0

    @property
    def actor(self) -> str:
        return self.viewer.player or self.viewer.role

    def using(self, *any_of: str) -> "Caller":
        """A managed key, in the role of those of these scopes that it has. Refuses if it has none."""
        if not (held := [scope for scope in any_of if scope in self.scopes]):
            raise lacks_scope(*any_of)
        return self._replace(viewer=self.viewer._replace(role=scopes.role_of(held)))


class Credential(NamedTuple):
    token: str
    expires_at: int


def lacks_scope(*any_of: str) -> Refusal:
    if not any_of:
        return Refusal("forbidden", "No scope covers that, so a key from POST /v1/admin/keys cannot do it.")
    return Refusal("forbidden", f"That takes a key with the scope {' or '.join(f'`{each}`' for each in any_of)}.")


class Callers:
    def __init__(self, container: Container) -> None:
        settings = container.settings
        self._profiles = container.profiles
        self._managed = container.managed_keys
        # The first signs and all verify, so that a secret can be rotated.
        self._secrets = [hashlib.sha256(secret.encode()).digest() for secret in settings.secret]
        self._keys = {
            key: Caller(Viewer(role), _key_id(key), scopes.OF_ROLE[role])
            for role, keys in ((PLATFORM, settings.platform_keys), (ADMIN, settings.admin_keys))
            for key in keys
        }
        self._claims = lru_cache(maxsize=20_000)(self._verify)

    def from_header(self, authorization: str) -> Caller:
        scheme, _, credential = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal("unauthenticated", "Send the header Authorization: Bearer, with a token or a key.")
        credential = credential.strip()
        if caller := self._keys.get(credential):
            return caller
        if key_id := id_in(credential):
            return _holder_of(self._managed.use(key_id, credential))
        claims = self._live_claims(credential, "api")
        return self._player(claims["sub"], claims.get("since", 0))

    def from_ticket(self, ticket: str, game_id: str) -> Caller:
        claims = self._live_claims(ticket, f"game:{game_id}")
        if claims["role"] == PLAYER:
            return self._player(claims["sub"], claims.get("since", 0))
        for caller in self._keys.values():
            if (caller.viewer.role, caller.key_id) == (claims["role"], claims["sub"]):
                return caller
        if key := self._managed.live(claims["sub"]):
            return _holder_of(key)
        raise Refusal("unauthenticated", "The key that this ticket came from has been retired. Ask for a new ticket.")

    def require_current(self, caller: Caller) -> None:
        """Refuses one who has been signed out or erased, or whose key has gone, since they were let in."""
        if caller.viewer.player:
            self._player(caller.viewer.player, caller.since)
        elif caller.managed:
            _holder_of(self._managed.live(caller.key_id or ""))

    def token_for(self, player_id: str, since: int, life_ms: int) -> Credential:
        return self._sign({"aud": "api", "sub": player_id}, since, life_ms)

    def ticket_for(self, caller: Caller, game_id: str) -> Credential:
        claims = {"aud": f"game:{game_id}", "sub": caller.viewer.player or caller.key_id, "role": caller.viewer.role}
        return self._sign(claims, caller.since, TICKET_MS)

    def _sign(self, claims: dict[str, Any], since: int, life_ms: int) -> Credential:
        now, expiry = now_ms(), (now_ms() + life_ms) // 1000
        claims = claims | {"exp": expiry, "jti": f"{now:x}"} | ({"since": since} if since else {})
        return Credential(jwt.encode(claims, self._secrets[0], "HS256"), expiry * 1000)

    def _player(self, player_id: str, since: int) -> Caller:
        player = self._profiles.get(player_id)
        if player is None or player.erased:
            raise Refusal("unauthenticated", "This token's player no longer exists.")
        if since < player.signed_out_at:
            raise Refusal("unauthenticated", "This token's player has been signed out. Get a new token.")
        return Caller(Viewer(PLAYER, player_id, is_guest_id(player_id)), since=since)

    def _live_claims(self, token: str, audience: str) -> dict[str, Any]:
        claims = self._claims(token)
        if claims["aud"] != audience:
            raise Refusal(
                "unauthenticated", "That is not for this route. A ticket only reads its own game, as ?ticket=."
            )
        if claims["exp"] * 1000 <= now_ms():
            raise Refusal("token_expired", "This token or ticket has run out. Get a new one.")
        return claims

    def _verify(self, token: str) -> dict[str, Any]:
        for secret in self._secrets:
            try:
                return jwt.decode(token, secret, ["HS256"], options={"verify_exp": False, "verify_aud": False})
            except jwt.InvalidTokenError:
                continue
        raise Refusal("unauthenticated", "That is not a token, key or ticket of this service.")


def _holder_of(key: ManagedKey | None) -> Caller:
    if key is None:
        raise Refusal("unauthenticated", "This key is unknown, or has expired or been deleted. Ask an admin for one.")
    return Caller(scopes.viewer_with(key.scopes), key.id, key.scopes, managed=True)


def _key_id(key: str) -> str:
    # Slow to compute, as admins see it and somebody may have chosen a guessable key.
    return hashlib.pbkdf2_hmac("sha256", key.encode(), b"spadille key id", 20_000).hex()[:12]
