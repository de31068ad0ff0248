import pytest

from service.api.openapi.spec import openapi_yaml
from tests.harness.contract import UNKNOWN_EVENT, check_component, spec
from tests.harness.processes import ROOT


def test_the_committed_description_has_not_drifted(api):
    committed = (ROOT / "openapi.yaml").read_text(encoding="utf-8")

    assert committed.splitlines() == openapi_yaml().splitlines(), "Run scripts/openapi"
    assert api.anyone.send("GET", "/openapi.yaml").text == committed


def test_every_example_fits_its_schema():
    examples = [
        (name, each) for name, schema in spec()["components"]["schemas"].items() for each in schema.get("examples", ())
    ]

    assert len(examples) > 20
    for name, example in examples:
        check_component(name, example)


def test_spec_drift_would_be_noticed(api):
    """The harness checks every answer in every test. This shows that the check can fail."""
    game = api.table().view()

    for drifted in (
        game | {"undocumented": 1},
        game | {"pot": "0"},
        {name: game[name] for name in game if name != "pot"},
    ):
        with pytest.raises(ValueError, match=r"pot|undocumented"):
            check_component("Game", drifted)


def test_operations_have_ids_and_events_are_a_discriminated_union():
    ids = [operation["operationId"] for methods in spec()["paths"].values() for operation in methods.values()]
    union = spec()["components"]["schemas"]["Event"]

    assert len(set(ids)) == len(ids)
    assert union["discriminator"]["propertyName"] == "type"
    assert [*({"$ref": each} for each in union["discriminator"]["mapping"].values()), UNKNOWN_EVENT] == union["oneOf"]


def test_the_variants_are_open_to_all_and_each_default_opens_a_table(api):
    variants = api.anyone.get("/v1/variants")["items"]

    assert len(variants) == 7
    for variant in variants:
        defaults = {option["name"]: option["default"] for option in variant["options"]}
        assert api.table(variant=variant["id"], options=defaults).view()["options"] == defaults
