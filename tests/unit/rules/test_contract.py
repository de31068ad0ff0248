"""Real views and events fit the schemas behind the API document, and can all be told in words."""

import ast
from pathlib import Path

from service.api.schemas import views
from service.api.schemas.events import EVENT_DATA
from spadille import rules
from spadille.rules import tell
from tests.unit.rules.random_games import everyone, sample_games, states_of
from tests.unit.rules.table import GAME_VECTORS, as_viewer, play_vector, playing
from tests.unit.rules.witnessed import witnessed_games

ROOT = Path(__file__).parents[3]


def shown_events():
    for game in sample_games() + witnessed_games()[::6] + [play_vector(vector)[0] for vector in GAME_VECTORS]:
        live = [state for state in states_of(game) if not state.over][-1]
        for event in game.events:
            yield rules.show(event, live, as_viewer("stranger"))
            yield rules.show(event, game.state, as_viewer(rules.ADMIN))


def test_every_type_of_event_fits_its_schema_and_has_a_sentence():
    schemas, seen = {kind: schema() for kind, schema in EVENT_DATA.items()}, set()
    for event in shown_events():
        seen.add(event["type"])
        assert schemas[event["type"]].validate(event["data"]) == {}, event
        assert "cannot be told" not in tell(event, {}), event
    assert seen == set(rules.EVENT_TYPES) == set(EVENT_DATA)


def test_each_schema_has_exactly_the_fields_that_can_be_shown():
    for kind, schema in EVENT_DATA.items():
        stored = rules.EVENTS[kind].PUBLIC | set(rules.EVENTS[kind].GUARDED)
        assert set(schema().fields) == stored | ({"by_name"} if "by" in stored else set()), kind
        assert schema.__doc__


def test_the_view_and_the_odds_fit_their_schemas_at_any_version():
    game_schema, odds_schema = views.Game(), views.Odds()
    for game in sample_games()[::3] + witnessed_games()[::9]:
        actors = everyone(game)
        for state in states_of(game):
            view = rules.view(state, as_viewer(actors[state.version % len(actors)]), {})
            odds = rules.odds(state)
            assert game_schema.validate(view) == {}
            assert state.version % 10 or odds_schema.validate(odds) == {}


def test_the_variants_fit_their_schema():
    assert views.Variant(many=True).validate(rules.describe_variants()) == {}


def test_the_story_uses_names_and_says_when_the_table_moved_for_someone():
    game = playing("murder", "abcd")
    game.stack("7H")
    drawn, _ = game.tick()

    def told(actor):
        return tell(rules.show(drawn, game.state, as_viewer(actor)), {"a": "Ann"})

    assert told("a") == "The table, moving for Ann, draws 7H."
    assert told("b") == "The table, moving for Ann, draws 1 card face down."
    assert tell({"type": "confetti", "data": {}}, {}) == "Something happens that cannot be told in words: confetti."


def variant_tests_in(source):
    """Lines that compare something with a variant's name, or look something up by it."""
    tests = (ast.Compare, ast.MatchValue, ast.Subscript, ast.Dict)
    for node in (node for node in ast.walk(ast.parse(source)) if isinstance(node, tests)):
        parts = filter(None, node.keys) if isinstance(node, ast.Dict) else [getattr(node, "slice", node)]
        leaves = [leaf for part in parts for leaf in ast.walk(part) if isinstance(leaf, ast.Constant)]
        if any(leaf.value in rules.VARIANT_NAMES for leaf in leaves):
            yield node.lineno


def test_no_code_asks_which_game_it_is():
    assert list(variant_tests_in("if table.variant in ('murder', 'yonac'): pass")) == [1]
    sources = [
        path for package in ("events", "service", "spadille", "workers") for path in (ROOT / package).rglob("*.py")
    ]
    assert sources
    assert [f"{path}:{line}" for path in sources for line in variant_tests_in(path.read_text(encoding="utf-8"))] == []
