"""Decimal places, by ISO 4217 and by the setting."""


def decimals(service):
    return {item["code"]: item["decimals"] for item in service.anyone.get("/v1/currencies")["items"]}


def test_places_are_isos_even_where_browsers_differ(api):
    wanted = {"USD": 2, "JPY": 0, "KWD": 3, "CLF": 4, "HUF": 2, "IDR": 2, "IQD": 3, "XAU": 0, "CHIP": 0}
    assert wanted.items() <= decimals(api).items()
    assert "USDT" not in decimals(api)


def test_the_setting_adds_currencies_and_overrides_iso(own_api):
    found = decimals(own_api(workers=0, CURRENCIES="USDT:6,GOLD:0,HUF:0"))
    assert {"USDT": 6, "GOLD": 0, "HUF": 0, "USD": 2}.items() <= found.items()
