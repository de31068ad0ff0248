"""Who is calling: a player's token, a platform's or an admin's key, or a ticket to read one game."""

import hashlib
import hmac
from functools import lru_cache
from typing import Any, NamedTuple

import jwt

from spadille.accounts.profiles import Profiles
from spadille.ids import is_guest_id
from spadille.rules import ADMIN, PLATFORM, Refusal, Viewer
from spadille.settings import Settings
from spadille.times import DAY_MS, HOUR_MS, now_ms

PLAYER = "player"
TOKEN_MS = DAY_MS
TICKET_MS = 12 * HOUR_MS


class Caller(NamedTuple):
    viewer: Viewer
    # Tells one key from another without giving either away.
    key_id: str | None = None

    @property
    def actor(self) -> str:
        return self.viewer.player or self.viewer.role


class Credential(NamedTuple):
    token: str
    expires_at: int


class Callers:
    def __init__(self, settings: Settings, profiles: Profiles) -> None:
        self._profiles = profiles
        # The first signs and all verify, so that a secret can be rotated.
        self._secrets = [hashlib.sha256(secret.encode()).digest() for secret in settings.secret]
        self._keys = {
            key: Caller(Viewer(role), _key_id(key))
            for role, keys in ((PLATFORM, settings.platform_keys), (ADMIN, settings.admin_keys))
            for key in keys
        }
        self._claims = lru_cache(maxsize=20_000)(self._verify)

    def from_header(self, authorization: str) -> Caller:
        scheme, _, credential = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal("unauthenticated", "Send the header Authorization: Bearer, with a token or a key.")
        credential = credential.strip()
        return self._keys.get(credential) or self._player(self._live_claims(credential, "api")["sub"])

    def from_ticket(self, ticket: str, game_id: str) -> Caller:
        claims = self._live_claims(ticket, f"game:{game_id}")
        if claims["role"] == PLAYER:
            return self._player(claims["sub"])
        for caller in self._keys.values():
            if caller.viewer.role == claims["role"] and hmac.compare_digest(caller.key_id or "", claims["sub"]):
                return caller
        raise Refusal("unauthenticated", "The key that this ticket came from has been retired. Ask for a new ticket.")

    def token_for(self, player_id: str, life_ms: int = TOKEN_MS) -> Credential:
        return self._sign({"aud": "api", "sub": player_id}, life_ms)

    def ticket_for(self, caller: Caller, game_id: str) -> Credential:
        holder = caller.viewer.player or caller.key_id
        return self._sign({"aud": f"game:{game_id}", "sub": holder, "role": caller.viewer.role}, TICKET_MS)

    def _sign(self, claims: dict[str, Any], life_ms: int) -> Credential:
        now, expiry = now_ms(), (now_ms() + life_ms) // 1000
        token = jwt.encode(claims | {"exp": expiry, "jti": f"{now:x}"}, self._secrets[0], "HS256")
        return Credential(token, expiry * 1000)

    def _player(self, player_id: str) -> Caller:
        player = self._profiles.get(player_id)
        if player is None or player.erased:
            raise Refusal("unauthenticated", "This token's player no longer exists.")
        return Caller(Viewer(PLAYER, player_id, is_guest_id(player_id)))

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


def _key_id(key: str) -> str:
    # Slow to compute, as admins see it and somebody may have chosen a guessable key.
    return hashlib.pbkdf2_hmac("sha256", key.encode(), b"spadille key id", 20_000).hex()[:12]
