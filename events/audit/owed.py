"""What a game's log says that workers still have to do."""

from events import due
from events.due import Work
from spadille.ids import partition_of
from spadille.rules import State


def ids_owed(state: State) -> dict[str, Work]:
    """A game's debts and unshared pools, each with the work that should be on a due list for it."""
    partition, lane = partition_of(state.id), due.money_lane(state.table.wallet)
    debts = {debt: Work(lane, partition, f"debt:{debt}") for debt in state.debts}
    return debts | {
        f"{state.id}:pool:{pool}": Work(due.MONEY, partition, f"pool:{state.id}:{pool}") for pool in state.closed_pools
    }
