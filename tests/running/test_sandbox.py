import re
import shutil
import socket

import pytest

from support.cli import arena
from support.data import ROOT
from support.processes import Family, stored_games, wait_until

# It reports what it can reach, which the forfeit for its move then shows.
NOSY_ENGINE = """#!/bin/bash
test -r {secret} && echo reached file >&2
test -n "$PRIVATE" && echo reached environment >&2
(echo > /dev/tcp/127.0.0.1/{port}) 2>/dev/null && echo reached network >&2
while read -r word _; do
  case $word in ugi) echo ugiok;; isready) echo readyok;; go) echo bestmove 4a1;; esac
done
"""


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_the_documented_recipe_confines_an_engine(tmp_path):
    [recipe] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "running.md").read_text(), re.DOTALL)
    (tmp_path / "arena.yaml").write_text(
        f"games: 2\nlimit: {{nodes: 10}}\n{recipe}  - command: ./stranger\n    name: free\n"
    )
    (tmp_path / "secret").touch()
    family = Family()
    with socket.create_server(("127.0.0.1", 0)) as server:
        (tmp_path / "stranger").write_text(NOSY_ENGINE.format(secret=tmp_path / "secret", port=server.getsockname()[1]))
        (tmp_path / "stranger").chmod(0o755)
        arena("run", "arena.yaml", "--out", "run", cwd=tmp_path, env={"PRIVATE": "1", **family.env})
    reached = {game.fault.engine: game.fault.stderr for game in stored_games(tmp_path / "run")}
    assert reached == {"stranger": "", "free": "reached file\nreached environment\nreached network"}
    wait_until(lambda: not family.alive(), 10)
