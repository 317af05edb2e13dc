import csv
import json
import re
import subprocess

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from spline_arena.store import RunWriter
from spline_rules import get_game
from support.cli import ARENA, arena, games_of, write_config
from support.runs import HOSTILE_NAMES, made_up_game, simulate_run, store_games, tournament_of

OPENING = ("1a1", "1d4", "1b3")


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    return simulate_run(tmp_path_factory.mktemp("league"), {"weak": 20, "strong": 30, "middling": 25}, games=30)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    skills = dict.fromkeys(HOSTILE_NAMES, 25)
    return simulate_run(tmp_path_factory.mktemp("hostile"), skills, format="knockout", games=2, name="[b]\x1b[2J")


@pytest.fixture(scope="module")
def plus(tmp_path_factory):
    settings = {"rules": get_game("spline-plus"), "opening": OPENING}
    games = [
        made_up_game(1, "a", "b", "white", **settings),
        made_up_game(2, "b", "a", None, **settings)._replace(worker="w1"),
        made_up_game(3, "a", "b", "black", forfeit="crash", **settings),
    ]
    return store_games(tmp_path_factory.mktemp("plus"), "ab", games, game="spline-plus"), games


def test_every_form_of_the_table_agrees(league):
    table, as_json, as_csv, markdown = (
        arena("ratings", league, "--format", form).stdout for form in ("table", "json", "csv", "markdown")
    )
    engines = json.loads(as_json)["engines"]
    assert [engine["name"] for engine in engines] == ["strong", "middling", "weak"]
    as_text = [{key: "" if value is None else str(value) for key, value in engine.items()} for engine in engines]
    assert list(csv.DictReader(as_csv.splitlines())) == as_text
    for engine, row, markdown_row in zip(engines, table.splitlines()[3:6], markdown.splitlines()[2:5], strict=True):
        rank, name, mu, _, error, _, *rest = row.split()
        assert markdown_row.replace("|", "").split() == row.split()
        assert (int(rank), name) == (engine["rank"], engine["name"])
        assert (float(mu), float(error)) == pytest.approx((engine["mu"], 2 * engine["sigma"]), abs=0.05)
        counts = [str(engine[key]) for key in ("games", "wins", "losses")]
        assert rest == [*counts, f"{engine['white_score']:.0%}", f"{engine['black_score']:.0%}", "0"]
    assert "Games ended by: line 90." in table
    assert max(map(cell_len, table.splitlines())) <= 80


@pytest.mark.parametrize("name", ["round-robin", "sprt"])
def test_two_engines_get_one_set_of_figures_in_every_view(tmp_path, name):
    simulate_run(tmp_path, {"new": 27, "old": 25}, format=name, games=60)
    document = json.loads(arena("ratings", tmp_path, "--format", "json").stdout)
    match = document["match"]
    assert (match["first"], sum(match["pairs"])) == ("new", 30)
    assert all(document.get("sprt", match)[key] == match[key] for key in ("pairs", "elo", "elo_low", "elo_high"))
    arena("report", tmp_path)
    for view in arena("ratings", tmp_path).stdout, (tmp_path / "report.html").read_text():
        assert view.count("95% interval") == 1
        assert f"{match['pairs']}" in view
        assert "{elo:+.0f} (95% interval {elo_low:+.0f} to {elo_high:+.0f})".format(**match) in view
        assert "Elo: {nelo:+.0f} ± {nelo_error:.0f}. Likelihood of superiority (LOS): {los:.1%}".format(**match) in view


def test_runs_are_pooled_even_while_one_is_live(league, tmp_path):
    with RunWriter.create(tmp_path, tournament_of(["new", "weak"]), [()]) as live:
        live.add([made_up_game(1, "new", "weak", "white")])
        flags = "--anchor", "weak", "--sort", "conservative", "--method", "sequential", "--format", "json"
        engines = {e["name"]: e for e in json.loads(arena("ratings", league, tmp_path, *flags).stdout)["engines"]}
    assert (engines["weak"]["games"], engines["weak"]["mu"], engines["new"]["games"]) == (61, 25, 1)


def test_bad_calls_name_the_cause(league, plus, tmp_path):
    assert "did you mean 'weak'" in arena("ratings", league, "--anchor", "week", code=2).stderr
    assert "cannot pool" in arena("ratings", league, plus[0], code=2).stderr
    assert "holds no run" in arena("games", tmp_path, code=2).stderr
    assert "has no game 91" in arena("show", league, 91, code=2).stderr


def test_a_narrow_interval_is_not_shown_as_zero(tmp_path):
    forfeits = [
        made_up_game(1, *players, winner, forfeit="time") for players in ("ab", "ba") for winner in ("white", "black")
    ]
    store_games(tmp_path, "ab", [forfeits[i % 4]._replace(id=i + 1) for i in range(24_000)])
    assert "25.00 ± 0.05" in arena("ratings", tmp_path).stdout


def test_hostile_names_stay_text_in_the_terminal(hostile):
    for call in (["ratings", hostile], ["games", hostile]):
        output = arena(*call).stdout
        assert "\x1b" not in output
        assert all(name.replace("\x1b", "\\x1b") in output for name in HOSTILE_NAMES)
    assert "[b]\\x1b[2J" in arena("show", hostile, 1).stdout


def test_hostile_names_stay_text_in_exports(hostile):
    shown = {name.replace("\x1b", "\\x1b") for name in HOSTILE_NAMES}
    rows = csv.DictReader(arena("ratings", hostile, "--format", "csv").stdout.splitlines())
    assert {row["name"] for row in rows} == shown - {"=1+1"} | {"'=1+1"}
    tokens = MarkdownIt().enable("table").parse(arena("ratings", hostile, "--format", "markdown").stdout)
    pieces = [piece for token in tokens for piece in token.children or ()]
    assert {piece.type for piece in pieces} == {"text"}
    assert shown <= {piece.content for piece in pieces}
    tags = re.findall(r'^\[White "((?:[^"\\]|\\.)*)"\]$', arena("games", hostile, "--format", "pgn").stdout, re.M)
    assert {re.sub(r"\\(.)", r"\1", tag) for tag in tags} == shown


def test_an_ascii_locale_and_an_empty_run(tmp_path):
    store_games(tmp_path, ["Žofie", "b"], [])
    output = arena("ratings", tmp_path, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}).stdout
    assert "ofie" in output
    assert "No games have been rated" in output


def test_a_league_with_no_entries_has_a_table_and_a_page(tmp_path):
    store_games(tmp_path, [], [], format="league")
    for form in "table", "markdown":
        assert "No games have been rated" in arena("ratings", tmp_path, "--format", form).stdout
    arena("report", tmp_path)
    assert "No game has finished yet" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("command", ["ratings", "games"])
def test_a_closed_pipe_is_no_error(league, command):
    with subprocess.Popen([*ARENA, command, league], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_jsonl(plus):
    folder, games = plus
    listed = games_of(folder)
    keys = "id", "white", "black", "moves", "opening_plies", "winner", "reason"
    assert [[game[key] for key in keys] for game in listed] == [[getattr(game, key) for key in keys] for game in games]
    assert [game.get("worker", "absent") for game in listed] == ["absent", "w1", "absent"]
    assert listed[2]["fault"]["engine"] == "a"


def test_pgn(plus):
    folder, games = plus
    sections = arena("games", folder, "--format", "pgn").stdout.strip().split("\n\n")
    results = ["1-0", "1/2-1/2", "0-1"]
    for game, result, header, movetext in zip(games, results, sections[::2], sections[1::2], strict=True):
        tags = dict(re.findall(r'\[(\w+) "(.*)"\]', header))
        assert list(tags)[:7] == ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
        assert (tags["White"], tags["Black"], tags["Result"]) == (game.white, game.black, result)
        assert movetext.startswith("1. 1a1 1d4 2. 1b3 ")
        assert list(tags)[7:] == sorted(list(tags)[7:])
        words = re.sub(r"{[^}]*}", "", movetext).split()
        assert [word for word in words if not word.endswith(".")] == [*game.moves, result]


def test_show_replays_every_move_and_says_how_the_game_ended(plus):
    folder, games = plus
    won, drawn, forfeited = (arena("show", folder, game.id).stdout for game in games)
    assert re.findall(r"^Ply \d+: .* plays (\S+)", won, re.M) == games[0].moves[len(OPENING) :]
    assert "Ply 4: b (Black) plays" in won
    line = get_game("spline-plus").start().after(games[0].moves).outcome.line
    assert f"Result: 1-0, a wins with the line {' '.join(line)}" in won
    assert "Result: 1/2-1/2, drawn by repetition" in drawn
    for detail in ("b wins, as a forfeits by a crash", "exit code 3", "out of cheese", "> go nodes 1", "echo go | bot"):
        assert detail in forfeited


def test_a_run_of_two_engines_ends_with_its_table_and_says_once_that_they_are_too_close(tmp_path):
    engines = [{"name": name, "builtin": "random"} for name in "ab"]
    config = write_config(tmp_path, engines=engines, games=4, concurrency=1)
    end = arena("run", config, "--out", tmp_path / "run").stdout
    assert end == arena("ratings", tmp_path / "run").stdout
    assert "μ ± 2σ" in end and end.count("cannot separate") == 1
