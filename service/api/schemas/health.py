"""Probes and errors."""

from marshmallow import fields

from service.api.schemas.fields import Answer, one_of, said
from service.middleware.problems import CODES


class Health(Answer):
    EXAMPLE = {"status": "ok"}
    status = said(fields.String, "`ok`.")


class FieldError(Answer):
    pointer = said(fields.String, "A JSON pointer into the body, or `/` and the name of a parameter or header.")
    detail = said(fields.String, "What is wrong with it.")


class Problem(Answer):
    """RFC 9457 problem details. Act on `code`, and show `detail`."""

    type = said(fields.String, "Always `about:blank`.")
    title = said(fields.String, "The status, in words.")
    status = said(fields.Integer, "The HTTP status.")
    code = one_of(tuple(CODES), "Stable. More may be added.", required=True)
    detail = said(fields.String, "What happened, and what to do.")
    errors = said(fields.List, "With every 422.", fields.Nested(FieldError), required=False)
