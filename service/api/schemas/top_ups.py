"""A guest's top-up."""

from marshmallow import fields

from service.api.schemas.fields import Answer, response_field
from service.api.schemas.players import Transaction


class TopUp(Answer):
    transaction = response_field(
        fields.Nested, "Today's `grant`, whether this request made it or an earlier one.", Transaction
    )
    next_at = response_field(fields.DateTime, "When another can be had: the next midnight, UTC.")
