"""Worked shuffles and whole games from a separate implementation of the rules."""

import json

import pytest

from spadille.rules import VARIANT_NAMES, chance
from spadille.rules.cards import JOKERS, PACK
from tests.unit.rules.table import GAME_VECTORS, VECTORS, data_of, play_vector


@pytest.mark.parametrize("vector", json.loads((VECTORS / "chance.json").read_text()), ids=lambda v: v["game_id"])
def test_chance_follows_the_published_procedure(vector):
    seed = bytes.fromhex(vector["server_seed"])
    key = chance.game_key(seed, vector["game_id"], vector["client_seeds"])
    deck = PACK + JOKERS[: vector["jokers"]]
    assert chance.commitment_to(seed) == vector["commitment"]
    assert key.hex() == vector["key"]
    assert chance.first_dealer(key, len(vector["client_seeds"])) == vector["dealer"]
    assert [" ".join(chance.shuffle(key, n, reversed(deck), vector["passes"])) for n in (1, 2)] == vector["shuffles"]
    assert [chance.roll(key, n) for n in range(1, 9)] == vector["rolls"]


def test_a_word_that_would_favour_small_numbers_is_skipped():
    assert chance.below(6, iter([2**32 - 4, 2**32 - 5])) == 5


def test_the_vectors_cover_every_game():
    assert {vector["variant"] for vector in GAME_VECTORS} == set(VARIANT_NAMES)


@pytest.mark.parametrize("vector", GAME_VECTORS, ids=lambda v: f"{v['variant']}-{v['game_id']}")
def test_a_whole_game_has_the_same_cards_winners_and_money(vector):
    game, turned = play_vector(vector)

    assert data_of(game.events, "game_started")[0]["dealer"] == f"p{vector['dealer']}"
    assert turned == ["".join(move[3:]) for move in vector["moves"]]
    assert game.state.winners == tuple(f"p{seat}" for seat in vector["winners"])
    assert game.state.rake == vector["rake"]
    assert game.state.settled
    assert list(game.net().values()) == vector["net"]
    assert [result["won"] - result["staked"] for result in game.view()["results"]] == vector["net"]
    for ours, theirs in zip(data_of(game.events, "murder_committed"), vector.get("murders", []), strict=True):
        assert {name: ours[name] for name in theirs} == {
            name: f"p{value}" if isinstance(value, int) else value for name, value in theirs.items()
        }
