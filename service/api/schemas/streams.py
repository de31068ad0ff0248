"""Where a stream starts."""

from service.api.schemas.fields import MAX_COUNT, query_number
from service.api.schemas.games import StreamQuery


class ResumableStreamQuery(StreamQuery):
    last_event_id = query_number(
        0, MAX_COUNT, "`Last-Event-ID`, as `EventSource` polyfills send it. It beats `after`.", data_key="lastEventId"
    )
