"""Submissions, and leagues to hand them in to."""

import io
import json
import shutil
import zipfile

from spline_arena.contest.founding import found_league
from spline_arena.league import decisions
from spline_arena.league.adding import add_entries
from spline_arena.league.final import plan_final
from spline_arena.league.league import open_league
from spline_arena.model.events import ignore
from spline_arena.store import RunReader

from .cli import write_config
from .processes import BOT


def submission(folder, *mode, files=None, settings=None, **entry):
    """A folder with the misbehaving bot in it."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(BOT, folder / "bot.py")
    engine = {"name": "bot", "command": ["{python}", "-IS", "bot.py", *map(str, mode)], **entry}
    write_config(folder, **(settings or {}), engines=[engine, {"builtin": "random"}])
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def new_league(folder, **settings):
    folder.parent.mkdir(parents=True, exist_ok=True)
    config = write_config(folder.parent, **{"limit": {"nodes": 1}, "concurrency": 1, "size": 4, **settings})
    found_league(folder, config, [], ignore)
    config.unlink()
    return folder


def add(league, *engines, name=None, note=None, listener=ignore):
    with open_league(league, listener) as opened:
        return add_entries(opened, [str(engine) for engine in engines], name, note)


def retire(league, name, undo=False):
    with open_league(league) as opened:
        return decisions.retire(opened.run, name, undo)


def final_of(league, overrides, top=None):
    """The tournament of a final with the yardsticks."""
    with open_league(league) as opened:
        return plan_final(opened, overrides, top=top, with_yardsticks=True, on_a_cluster=False)[0]


def records(league):
    with RunReader.open(league) as run:
        return {record.name: record for record in run.engine_records()}


def statuses(league):
    return {name: record.status for name, record in records(league).items()}


def frozen_files(league, name):
    folder = league / "entries" / name
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def zipped(files):
    """The bytes of a zip file of these texts or bytes, by path."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def bot_files(*mode, remark="", inside=""):
    """The files of a hand-in with the misbehaving bot in it. The remark makes its source its own."""
    config = {"engines": [{"name": "bot", "command": ["{python}", "-IS", "bot.py", *map(str, mode)]}]}
    return {f"{inside}bot.py": f"{BOT.read_text()}# {remark}\n", f"{inside}arena.yaml": json.dumps(config)}
