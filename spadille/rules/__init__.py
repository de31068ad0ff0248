"""The rules of every game, as a pure decider: time and chance come in as values, and events go out."""

from spadille.rules.decider import authorize, decide
from spadille.rules.engine.bots import bot_name
from spadille.rules.engine.clock import due_at
from spadille.rules.engine.state import Debt, SafeDraw, State, Table
from spadille.rules.folding import evolve, fold
from spadille.rules.limits import MAX_AMOUNT
from spadille.rules.model import (
    ADMIN,
    PHASES,
    PLATFORM,
    PLAY_MONEY,
    STATUSES,
    TABLE,
    Command,
    Event,
    Refusal,
    Stake,
    UnknownRules,
    Viewer,
    stake_in,
)
from spadille.rules.opening import create, largest_stake, platform_only_options, rematch_settings
from spadille.rules.times import parse_time, rfc3339
from spadille.rules.variants import MOVES, VARIANT_NAMES, describe_variants
from spadille.rules.views.odds import KNOWN_RECORDS, odds
from spadille.rules.views.visibility import EVENT_TYPES, Profile, audience, may_see, proof, show, view

__all__ = [
    "ADMIN",
    "EVENT_TYPES",
    "KNOWN_RECORDS",
    "MAX_AMOUNT",
    "MOVES",
    "PHASES",
    "PLATFORM",
    "PLAY_MONEY",
    "STATUSES",
    "TABLE",
    "VARIANT_NAMES",
    "Command",
    "Debt",
    "Event",
    "Profile",
    "Refusal",
    "SafeDraw",
    "Stake",
    "State",
    "Table",
    "UnknownRules",
    "Viewer",
    "audience",
    "authorize",
    "bot_name",
    "create",
    "decide",
    "describe_variants",
    "due_at",
    "evolve",
    "fold",
    "largest_stake",
    "may_see",
    "odds",
    "parse_time",
    "platform_only_options",
    "proof",
    "rematch_settings",
    "rfc3339",
    "show",
    "stake_in",
    "view",
]
