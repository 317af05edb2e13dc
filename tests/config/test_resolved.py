"""The config.yaml that a run keeps means what its first config did."""

from dataclasses import replace

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from spline_arena.config.loader import load_config
from spline_arena.config.match_config import config_of
from spline_arena.config.notation import read_engine
from spline_arena.config.resolved import resolved_config
from spline_arena.config.sections import ENGINE_KEYS, TOURNAMENT_KEYS, keys_of
from spline_arena.formats import FORMATS
from spline_arena.model.keys import Kind
from spline_arena.model.tournament import Limit
from spline_arena.support.errors import BadInput
from support.cli import write_config

WORDS = st.sampled_from(["bot.py", "no", "010", "1.10", "null", "a: b", "#", "~/x", "..", "Žofie", "{python}", "it's"])


def values_of(kind):
    """Values of any kind, from its schema, so that a new key is tested without being listed here."""
    if isinstance(kind, list):
        return st.lists(values_of(kind[0]), max_size=2)
    if isinstance(kind, dict):
        return st.dictionaries(WORDS, values_of(kind[str]) | st.just(""), max_size=2)
    if not isinstance(kind, Kind):
        return sections(keys_of(kind)).filter(bool) if kind is not Limit else LIMITS
    schema = kind.schema
    if choices := schema.get("enum") or schema.get("examples"):
        return st.sampled_from(choices)
    if "minimum" in schema:
        return st.integers(schema["minimum"], schema["maximum"]).map(lambda n: n - n % schema.get("multipleOf", 1))
    if "exclusiveMinimum" in schema:
        return st.floats(schema["exclusiveMinimum"], schema["exclusiveMaximum"]).map(lambda number: round(number, 9))
    if "array" in schema["type"]:
        return st.lists(WORDS, min_size=1, max_size=3)
    return st.booleans() if schema["type"][0] == "boolean" else WORDS


def sections(keys, **fixed):
    return st.fixed_dictionaries(
        fixed, optional={name: values_of(keys[name].kind) for name in keys if name not in fixed}
    )


LIMITS = st.sampled_from(
    [{"nodes": 5}, {"movetime": 7, "depth": 3}, {"clock": "0s", "increment": "1s"}, {"clock": "1:30"}]
)


@st.composite
def configs(draw):
    kind = draw(st.sampled_from(list(FORMATS.values())))
    game, size = draw(st.sampled_from([("spline", 4), ("spline", 6), ("pylos", 4)]))
    engines = []
    for name in ("a", "no", "010")[: kind.exact_engines]:
        left_out = draw(st.sampled_from(["command", "builtin"]))
        program = ({"command", "builtin"} - {left_out}).pop()
        keys = {key: value for key, value in ENGINE_KEYS.items() if key != left_out}
        engines.append(draw(sections(keys, name=st.just(name), **{program: values_of(keys[program].kind)})))
    fixed = {"format": kind.name, "game": game, "size": size, "openings": "none", "engines": engines}
    keys = {name: key for name, key in TOURNAMENT_KEYS.items() if key.applies_to(kind.name)}
    return draw(sections(keys, **{name: st.just(value) for name, value in fixed.items()}))


def loaded_back(tournament, folder):
    (folder / "config.yaml").write_text(resolved_config(tournament, "none"), encoding="utf-8")
    return load_config(folder / "config.yaml")[0]


def portable(tournament):
    """A bundled engine's folder is not kept unless it is used, and the openings are a copy."""
    engines = (replace(spec, base="") if spec.is_bundled and spec.dir == "." else spec for spec in tournament.engines)
    return replace(tournament, engines=tuple(engines), openings="none")


@settings(max_examples=60)
@given(config=configs())
def test_a_resolved_config_loads_back_as_the_same_tournament(tmp_path_factory, config):
    try:
        first, _ = load_config(write_config(tmp_path_factory.mktemp("first"), **config))
    except BadInput:
        reject()
    assert portable(loaded_back(first, tmp_path_factory.mktemp("run"))) == portable(first)


def test_an_engine_from_a_folder_is_still_held_to_that_folder(tmp_path):
    (tmp_path / "bot").mkdir()
    write_config(tmp_path / "bot", engines=[{"command": "./bot", "files": [str(tmp_path)]}])
    first, _ = load_config(config_of([read_engine(str(tmp_path / "bot")), read_engine("random")], {"sandbox": True}))
    again = loaded_back(first, tmp_path)
    assert again.engines[0] == first.engines[0]
    assert (again.engines[0].sandbox, again.engines[0].base) == ("folder", str(tmp_path / "bot"))


@pytest.mark.parametrize("key", [{"base": ".."}, {"sees": "files"}])
def test_an_engine_s_own_config_cannot_say_what_it_sees(tmp_path, key):
    write_config(tmp_path, engines=[{"command": "./bot", **key}])
    with pytest.raises(BadInput, match="an engine's own config cannot set this"):
        read_engine(str(tmp_path))
