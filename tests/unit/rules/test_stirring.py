"""What the store holds says nothing of where the Ace will be."""

import copy
from collections import Counter
from random import Random

import pytest

from tests.unit.rules.table import cards_in, playing
from tests.unit.rules.witnessed import WITNESS, answer

DRAWS_PER_PLACE = 40
# Chi-squared with 51 degrees of freedom is above this once in a thousand times.
CRITICAL = 87.97


@pytest.mark.parametrize("cut", [None, 7])
def test_with_the_whole_log_fixed_the_witnesss_share_alone_puts_the_ace_anywhere(cut):
    called, luck, places = playing(table={"witness": WITNESS}), Random(14), Counter()
    if cut:
        called.do("a", "cut", position=cut)
    called.do("a", "draw", count=52)

    for _ in range(52 * DRAWS_PER_PLACE):
        game = copy.copy(called)
        game.events = []
        places[cards_in(answer(game, luck.randbytes(32).hex())).split().index("AS")] += 1

    assert sum((places[place] - DRAWS_PER_PLACE) ** 2 for place in range(52)) / DRAWS_PER_PLACE < CRITICAL
