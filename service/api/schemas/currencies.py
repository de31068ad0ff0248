"""Currencies and their decimal places."""

from marshmallow import fields

from service.api.schemas.fields import Answer, next_cursor, said


class Currency(Answer):
    EXAMPLE = {"code": "HUF", "decimals": 2}
    code = said(fields.String, "As in a table's `currency`.")
    decimals = said(fields.Integer, "With 2, an amount of 12345 is written 123.45.")


class CurrencyPage(Answer):
    items = said(fields.List, "All of them, by code.", fields.Nested(Currency))
    next_cursor = next_cursor()
