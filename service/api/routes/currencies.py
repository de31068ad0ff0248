"""How amounts in minor units are written for people."""

from typing import Any

import iso4217

from service.api.calls import Call, page
from service.api.operations import ANYONE, Routes
from service.api.schemas.currencies import CurrencyPage
from spadille.rules import PLAY_MONEY

# ISO gives metals and units of account no minor unit.
_DECIMALS = {currency.code: currency.exponent or 0 for currency in iso4217.Currency} | {PLAY_MONEY: 0}

routes = Routes("Games")


@routes.add("GET /v1/currencies", who=ANYONE, answers={200: CurrencyPage})
def list_currencies(call: Call) -> dict[str, Any]:
    """The decimal places of each currency.

    ISO 4217's codes, `CHIP`, and those of `SPADILLE_CURRENCIES`, which come before ISO's. Browsers' own tables differ
    from ISO's for some codes, such as `HUF`. Show a currency that is not listed in its minor units.
    """
    decimals = _DECIMALS | dict(call.container.settings.currencies)
    return page([{"code": code, "decimals": places} for code, places in sorted(decimals.items())])
