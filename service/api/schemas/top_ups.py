"""A guest's top-up."""

from marshmallow import fields

from service.api.schemas.fields import Answer, said
from service.api.schemas.players import Transaction


class TopUp(Answer):
    transaction = said(fields.Nested, "Today's `grant`, whether this request made it or an earlier one.", Transaction)
    next_at = said(fields.DateTime, "When another can be had: the next midnight, UTC.")
