"""The games. Each is one module that says how it differs from `base.Variant`."""

from spadille.rules.model import Json
from spadille.rules.variants.ace_of_death import AceOfDeath
from spadille.rules.variants.ace_of_spades import AceOfSpades
from spadille.rules.variants.assassin_ace import AssassinAce
from spadille.rules.variants.base import Variant
from spadille.rules.variants.murder import Murder
from spadille.rules.variants.suicide import Suicide
from spadille.rules.variants.who_dares_wins import WhoDaresWins
from spadille.rules.variants.yonac import Yonac

VARIANTS: dict[str, Variant] = {
    game.id: game for game in (Suicide(), AssassinAce(), WhoDaresWins(), Murder(), AceOfSpades(), AceOfDeath(), Yonac())
}
VARIANT_NAMES = tuple(VARIANTS)
DEFAULT_VARIANT = Suicide.id
MOVES = tuple(dict.fromkeys(name for game in VARIANTS.values() for name in game.move_named))


def describe_variants() -> list[Json]:
    return [
        {
            "id": game.id,
            "name": game.name,
            "summary": game.summary,
            "inventor": game.inventor,
            "min_players": game.min_players,
            "max_players": game.max_players,
            "moves": list(game.move_named),
            "options": [option.describe() for option in game.options],
        }
        for game in VARIANTS.values()
    ]
