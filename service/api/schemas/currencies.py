"""Currencies and their decimal places."""

from marshmallow import fields

from service.api.schemas.fields import Answer, next_cursor, response_field


class Currency(Answer):
    EXAMPLE = {"code": "HUF", "decimals": 2}
    code = response_field(fields.String, "As in a table's `currency`.")
    decimals = response_field(fields.Integer, "With 2, an amount of 12345 is written 123.45.")


class CurrencyPage(Answer):
    items = response_field(fields.List, "All of them, by code.", fields.Nested(Currency))
    next_cursor = next_cursor()
