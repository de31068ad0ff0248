"""The turn clock. It works straight from the due list, as RQ's scheduler ticks only once a second."""

import logging
import secrets

from events.due import CLOCK, Work
from events.house import House
from events.pulse import Uptime
from spadille.rules import TABLE, Command
from spadille.storage.connections import STORE_ERRORS
from spadille.times import now_ms

POLL_SECONDS = 0.1
LEASE_MS = 2000
MOST_TABLES = 50

logger = logging.getLogger(__name__)


def run_clocks(house: House) -> bool:
    """Tick each table that is due. Two workers may both try: the append lets one through. True if there may be more."""
    uptime = house.pulse.api_uptime()
    # A deadline counts as missed only once the API is known to have outlived it.
    leased = house.due.lease(CLOCK, min(now_ms(), uptime.alive_at), LEASE_MS, MOST_TABLES)
    for work in leased:
        try:
            _tick(house, work, uptime)
        except STORE_ERRORS as error:
            logger.warning("The clock of %s waits for Redis: %s", work.subject, error)
        except Exception:
            logger.exception("The clock of %s failed", work.subject)
    return len(leased) == MOST_TABLES


def _tick(house: House, work: Work, uptime: Uptime) -> None:
    game = house.games.find(work.subject)
    if game is None or game.state.over:
        house.due.finish(work)
        return
    deadline = game.state.deadline
    if deadline is not None and uptime.alive_at < deadline <= now_ms():
        # It fell due for a bot or an away seat, but a tick now would also move for those who could not.
        house.due.bring_forward(work, deadline)
        return
    # On a Cluster, this table's primary may have been away while the pulse's was not.
    outage_ended_at = max(uptime.outage_ended_at, house.store.failed_at(house.store.keys.log(work.subject)))
    body = {"luck": secrets.randbits(52), "outage_ended_at": outage_ended_at}
    house.commands.submit(work.subject, Command("tick", TABLE, body, 0))
