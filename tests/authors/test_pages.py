import re

import pytest

from spline_rules.catalogue import BUNDLED, game_class
from support.cli import arena
from support.data import ROOT


@pytest.mark.parametrize("name", ["rules", "protocol"])
def test_a_command_prints_the_page_of_the_manual(name):
    assert arena(name).stdout == (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def test_one_games_rules_leave_out_the_others_but_not_what_it_builds_on():
    titles = {game_class(name).title for name in BUNDLED}
    for name, expected in (("spline", {"Spline"}), ("Spline-Plus", {"Spline", "Spline+"})):
        assert set(re.findall(r"^## (.*)", arena("rules", name).stdout, re.M)) & titles == expected
    assert set(re.findall(r"^\| ([a-z-]+) \|", arena("rules", "spire").stdout, re.M)) == {"spire"}
    assert "unknown game 'chess'" in arena("rules", "chess", code=2).stderr
