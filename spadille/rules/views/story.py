"""A game in plain words: one sentence for each outbound event."""

from collections.abc import Mapping

from spadille.rules.model import TABLE, Body
from spadille.rules.variants import EVENTS, PROMPTS, VARIANTS
from spadille.rules.words import Words

_GAMES = {game.id: game.name for game in VARIANTS.values()}


def tell(shown_event: Body, names: Mapping[str, str]) -> str:
    """Names are used as given, so escape the sentence for wherever it goes."""
    kind = shown_event.get("type")
    say = Words(shown_event.get("actor", TABLE), bool(shown_event.get("automatic")), names, _GAMES, PROMPTS)
    try:
        return EVENTS[str(kind)].read(shown_event["data"]).sentence(say) + "."
    except (LookupError, TypeError, AttributeError):
        # An event from a later release, or from a damaged file, must not stop the story.
        return f"Something happens that cannot be told in words: {kind}."
