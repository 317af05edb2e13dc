import json
import re
import shlex
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import spline_arena
from spline_arena.config.loader import load_config
from spline_arena.formats import format_of
from spline_arena.model.records import Match
from spline_arena.model.tournament import TunedOption
from spline_arena.store import RunReader, RunWriter
from spline_arena.support.errors import BadInput
from support.cli import arena, games_of, write_config
from support.processes import Family, stored_count, stored_games, wait_until
from support.runs import by_skill, play_on, random_opening, tournament_of

DIAL = {"command": ["{python}", str(Path(__file__).with_name("dial.py"))]}
AIM = TunedOption("Aim", "int", 15, 0, 100)
QUICK = {"limit": {"nodes": 1}, "openings": "random", "size": 3, "concurrency": 1, "engines": [DIAL]}


def as_json(*arguments, **settings):
    return json.loads(arena(*arguments, "--format", "json", **settings).stdout)


@pytest.fixture(scope="module")
def tuning(tmp_path_factory):
    """A tuning that was killed part of the way through, and resumed."""
    folder = tmp_path_factory.mktemp("tuning")
    engine = {**DIAL, "options": {"Style": "wild"}, "env": {"DIAL_STARTS": "starts"}, "outputs": ["starts"]}
    tune = {"Aim": None, "Care": {"max": 0.6, "start": 0.2}, "Idle": {}}
    config = write_config(folder, **QUICK | {"engines": [engine]}, tune=tune, games=1000, check=200)
    with Family().arena("tune", config, "--out", folder / "run"):
        wait_until(lambda: stored_count(folder / "run") > 100)
    before = stored_games(folder / "run")
    assert "No verdict yet" in arena("ratings", folder / "run").stdout
    return folder / "run", before, as_json("resume", folder / "run")


def test_it_finds_the_optimum_and_proves_it(tuning):
    run, _, result = tuning
    assert 55 <= result["options"]["Aim"] <= 85
    assert [type(value) for value in result["options"].values()] == [int, float, int]
    assert (result["check"]["games"], result["finished"]) == (200, True)
    assert 0 < result["check"]["elo_low"] < result["check"]["elo"]
    assert (result["tuning"]["no_effect"], result["tuning"]["at_bound"]) == (["Idle"], ["Care"])
    assert result["options"]["Idle"] == 5
    assert spline_arena.open_run(run).ratings().check.games == 200


def test_a_kill_loses_no_game_and_engines_are_not_restarted_between_pairs(tuning):
    run, before, _ = tuning
    games = stored_games(run)
    assert [game.id for game in games] == list(range(1, 1201))
    assert all(game == games[game.id - 1] for game in before)
    assert len((run.parent / "starts").read_text().split()) <= 8


def test_the_check_has_the_tuned_values_and_openings_of_its_own(tuning):
    run, _, result = tuning
    openings = [tuple(game["moves"][: game["opening_plies"]]) for game in games_of(run)]
    assert not set(openings[:1000]) & set(openings[1000:])
    with RunReader.open(run) as stored:
        *_, check = stored.matches()
    assert {name: float(value) for name, value in check.first_options} == result["options"]
    assert dict(check.second_options) == {"Aim": "15", "Care": "0.2", "Idle": "5"}


def test_the_text_has_a_line_to_paste_and_the_page_a_chart_for_each_option(tuning):
    run, _, result = tuning
    text = arena("ratings", run).stdout
    [line] = re.findall(r"^options: .*", text, re.MULTILINE)
    assert yaml.safe_load(line)["options"] == {"Style": "wild", **result["options"]}
    for words in (
        "The tuned values beat the starting ones",
        "Idle made no difference",
        "Care ended at a bound",
    ):
        assert words in " ".join(text.split())
    charts = re.findall(r'aria-label="(\w+) against the number of games"', (run / "report.html").read_text())
    assert charts == ["Aim", "Care", "Idle"]
    again, _ = load_config(run / "config.yaml")
    assert ([option.name for option in again.tune], again.check) == (charts, 200)
    assert again.names == ["dial (tuned)", "dial (start)"]


def test_an_error_calls_the_engine_by_its_name(tmp_path):
    error = arena("tune", "mcts", "--set", "mcts.options.Hsah=1", cwd=tmp_path, code=1).stderr
    assert "engine mcts (tuned): it has no option 'Hsah'" in error


def test_an_engine_is_tuned_with_no_config_and_no_gain_is_said_plainly(tmp_path):
    settings = ["games=20", "check=10", "size=3", "limit.nodes=1"]
    call = "tune", shlex.join(DIAL["command"]), "idle", *(word for each in settings for word in ("--set", each))
    done = arena(*call, cwd=tmp_path)
    assert "No gain was shown: every option keeps its starting value" in done.stdout
    assert "options: {Idle: 5}" in done.stdout.splitlines()
    [run] = as_json("list", cwd=tmp_path)["runs"]
    assert (run["games"], run["planned"], run["result"]) == (20, 20, "no gain"), "nothing moved, so there is no check"


@pytest.mark.parametrize(("skill", "advised"), [(40, "tuned"), (25, "start"), (10, "start")])
def test_only_values_that_the_check_bears_out_are_advised(tmp_path, skill, advised):
    tournament = tournament_of(["tuned", "start"], format="tuning", games=200, check=40, tune=(AIM,))
    check = by_skill({"tuned": skill, "start": 25})

    def judge(game_id, white, black):
        if white != black:
            return check(game_id, white, black)
        match = next(match for match in run.matches() if game_id in match.ids)
        first_aims_higher = int(match.first_options[0][1]) > int(match.second_options[0][1])
        return "white" if first_aims_higher == (game_id % 2 == 1) else "black"

    with RunWriter.create(tmp_path, tournament, [random_opening(number) for number in range(120)]) as run:
        play_on(run, judge)
    result = as_json("ratings", tmp_path)
    aim = {"tuned": result["tuning"]["values"]["Aim"], "start": 15}
    assert aim["tuned"] > 15 and result["options"] == {"Aim": aim[advised]}
    assert re.findall("options: .*", arena("ratings", tmp_path).stdout) == [f"options: {{Aim: {aim[advised]}}}"]


def test_tunings_that_checked_different_values_are_not_pooled(tmp_path):
    tournament = tournament_of(["tuned", "start"], format="tuning", games=2, check=2, tune=(AIM,))
    for aim in ("60", "80"):
        with RunWriter.create(tmp_path / aim, tournament, [()]) as run:
            run.add_matches([Match(2, "tuned", "start", 1, 2, 0, (("Aim", aim),), (("Aim", "15"),))])
    error = arena("ratings", tmp_path / "60", tmp_path / "80", code=2).stderr
    assert "tuned had different options" in error and "start had" not in error


def test_openbench_s_lines_are_followed_and_crashing_values_are_named(tmp_path):
    lines = "Fragile, int, 4, 0, 10, 1, 0.002\nText, float, 0.5, 0, 1, 0.01, 0.002\n"
    result = as_json("tune", write_config(tmp_path, **QUICK, tune=lines, games=16, check=2), "--out", tmp_path / "run")
    [crashes] = result["tuning"]["forfeits"]
    assert re.search(r"crashed in \d+ games, always with Fragile (5|from 5 to 6)\. The first was game \d", crashes)
    assert result["tuning"]["no_effect"] == ["Text"]
    with RunReader.open(tmp_path / "run") as run:
        trial = next(run.matches())
    sides = sorted(float(dict(side)["Text"]) for side in (trial.first_options, trial.second_options))
    assert sides == pytest.approx([0.5 - 0.01 * 8**0.101, 0.5 + 0.01 * 8**0.101], abs=1e-4)


def test_fishtest_s_line_is_read_and_an_option_with_one_value_is_passed_over(tmp_path):
    lines = "Aim,20,0,100,10,0.002\nIdle,7,7,7,1,0.002"
    text = arena(
        "tune", write_config(tmp_path, **QUICK, tune=lines, games=4, check=2), "--out", tmp_path / "run"
    ).stdout
    assert "Tuning of 1 option" in text and "Idle can only be 7, so it was not tuned." in text
    with RunReader.open(tmp_path / "run") as run:
        assert run.tournament.tune[0] == TunedOption("Aim", "int", 20, 0, 100, 10, 0.002)
        assert all(("Idle", "7") in match.first_options for match in run.matches())


def test_a_lengthened_tuning_goes_on_from_where_it_was_and_is_checked_afresh(tmp_path):
    run, lines = tmp_path / "run", "Care, float, 0.2, 0, 1, 0.2, 0.2"
    arena("tune", write_config(tmp_path, **QUICK, tune=lines, games=40, check=10), "--out", run)

    def path():
        with RunReader.open(run) as stored:
            return format_of(stored).conclusion().parts[0].path

    before, games_before = path(), games_of(run)
    for games in (60, 80):
        result = as_json("resume", run, "--games", games)
        assert (result["tuning"]["games"], result["check"]["games"], result["games"]) == (games, 10, 10)
        assert (result["planned"], result["finished"]) == (games + 10, True)
    assert path()[: len(before) - 1] == before[:-1] and len({value for _, value in before}) > 5
    games = games_of(run)
    assert games[:40] == games_before[:40] and len(games) == len(games_before) + 2 * (20 + 10)
    openings = [tuple(game["moves"][: game["opening_plies"]]) for game in games]
    tuned_on = {opening for opening, game in zip(openings, games, strict=True) if game["white"] == game["black"]}
    assert len(tuned_on) == 40 and not tuned_on & {*openings[-10:]}


def test_a_value_that_kills_the_engine_as_it_is_set_loses_its_game(tmp_path):
    declares = "echo option name Depth type spin default 1 min 1 max 2; echo ugiok"
    cases = f"ugi) {declares};; isready) echo readyok;; *'Depth value 2') exit 9;; go*) echo bestmove 9z9;;"
    engine = {"command": ["sh", "-c", f"while read -r line; do case $line in {cases} esac; done"]}
    config = write_config(tmp_path, openings="none", engines=[engine], tune=["Depth"], games=20, check=2)
    assert "always with Depth 2." in " ".join(as_json("tune", config, cwd=tmp_path)["tuning"]["forfeits"])


def test_options_that_cannot_be_tuned_are_all_named_before_any_game(tmp_path):
    tune = {"Aym": {}, "Style": {}, "Aim": {"max": 200}, "Idle": {"min": 6}, "Text": {}, "Fragile": {"start": 0.5}}
    refused = arena("tune", write_config(tmp_path, **QUICK, tune=tune), cwd=tmp_path, code=2).stderr
    for cause in (
        "Aym: the engine has no such option; did you mean 'Aim'?",
        "Style: it is a combo",
        "Aim: 200 is outside the engine's own range, from 0 to 100",
        "Idle: it starts at 5, outside its range of 6 to 10",
        "Text: the engine declares no range",
        "Fragile: it takes whole numbers only",
    ):
        assert cause in refused
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tune": ["A", "a"]}, "listed twice"),
        ({"tune": "A, int, 1, 0, 2"}, "neither one name nor OpenBench's"),
        ({"tune": ["A, int, 1, 0, 2, 1, 0.002", "B"]}, "for every option, or for none"),
        ({"tune": {"A": {"mni": 1}}}, "did you mean 'min'"),
        ({"tune": ["A"], "engines": [DIAL, {"builtin": "mcts"}]}, "exactly 1, not 2"),
    ],
)
def test_a_bad_list_of_options_is_explained(change, message):
    with pytest.raises(BadInput, match=message):
        load_config(QUICK | change)


WORDS = st.sampled_from(["A", "min", "name", "type", "int", "1", "", "A, int, 1, 0, 2, 1, 1", ",,,,,,"])


@given(
    st.recursive(
        st.none() | WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3)
    )
)
def test_any_value_of_tune_is_read_or_refused(value):
    try:
        tournament, _ = load_config(QUICK | {"tune": value, "openings": "none"})
    except BadInput as error:
        assert "tune" in str(error)
    else:
        assert tournament.names == ["dial (tuned)", "dial (start)"]


def test_it_takes_the_board_the_limit_and_the_length_as_a_match_does(tmp_path):
    flags = "--game", "spargo", "--size", 5, "--nodes", 2, "--games", 4, "--set=check=2", "--set=openings=none"
    arena("tune", "mcts", "Exploration", *flags, "--out", tmp_path)
    with RunReader.open(tmp_path) as run:
        assert (run.tournament.board, run.tournament.engines[0].limit.nodes, run.count()) == ("5x5 spargo", 2, 4)
