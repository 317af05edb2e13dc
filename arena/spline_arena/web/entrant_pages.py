"""The page that an entrant's private link opens: the terms, the starters, its hand-ins and its feedback, all live."""

import asyncio
import io
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic, time
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from markdown_it import MarkdownIt
from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Route

from spline_rules import Game

from ..contest import inbox
from ..contest.marks import EntrantResult
from ..model.file_names import FOLDER_CONFIG, HAND_INS
from ..model.league_state import Entrant, LeagueState
from ..model.tournament import Limit
from ..presentation import manual
from ..presentation.hand_ins import describe_hand_in, report_hand_in
from ..process.sandbox.caps import IN_PLAY
from ..programs.files import CLUTTER_MARKS, CLUTTER_NAMES
from ..programs.limits import MOST_BYTES, MOST_FILES
from ..report.feedback import FeedbackPages
from ..report.steps import board_data
from ..report.templates import BROWSING_SCRIPTS
from ..starters.languages import LANGUAGES
from ..starters.project import starter_files
from ..store import RunReader, contest
from ..support.text import duration, megabytes, printable
from .app_state import AppState
from .live import LIVE_SCRIPTS, LivePage, LiveValue, PageState, live_routes
from .responses import Body
from .run_folders import path_of, stamp_of_run
from .run_json import identity_of
from .uploads import PRIVATE_PATH

# The pages are drawn beside timed games, so they are renewed more slowly the more of them are open.
QUEUE_SECONDS, FEEDBACK_SECONDS = 0.3, 1.5
SECONDS_FOR_EACH_READER = 0.1
REST = 30
REST_FOR_EACH_READER = 5
READER_SECONDS = 30
LOGS_SHOWN = 20

ENTRANT_PAGE = LivePage(
    "entrant.html",
    (*BROWSING_SCRIPTS, *LIVE_SCRIPTS, "served_games.js", "packing.js", "hand_in.js", "entrant.js"),
    {"links": "entrant_links.html", "content": "entrant_sections.html"},
)


class _Queue(NamedTuple):
    """The league's state, and the logs of the builds that are under way."""

    state: LeagueState
    logs: dict[int, str]


@dataclass
class _Page:
    """One entrant's page. It is drawn anew when its people change, as the alias may have changed hands."""

    people: object
    live: LiveValue[PageState]
    asked_at: float = 0
    feedback: tuple[object, dict[str, Any], dict[str, Any]] | None = None
    """What the feedback was last worked out for, its context and its data."""


class EntrantPages:
    """The queue and the ratings are worked out once for all. A page is drawn again only if its own part has changed.

    `run` must see each change at once, so that a link that is replaced stops working at once.
    """

    def __init__(self, app: AppState, run: RunReader, most_disk: int) -> None:
        self._app = app
        self._run = run
        self._folder = run.folder
        self._settings = run.settings
        self._most_disk = most_disk
        self._unbuildable = [key for key, language in LANGUAGES.items() if language.missing_tools()]
        self._pages: dict[str, _Page] = {}
        self._queue = LiveValue(self._read_queue, self._stamp, lambda cost: max(QUEUE_SECONDS, REST * cost))
        self._feedback = LiveValue(self._read_feedback, self._stamp, self._feedback_rest)

    def routes(self) -> list[Route]:
        return [
            *live_routes(self._app, PRIVATE_PATH, ENTRANT_PAGE, self._live_page),
            Route(f"{PRIVATE_PATH}/hand-ins/{{number:int}}", self.hand_in),
            Route(f"{PRIVATE_PATH}/hand-ins/{{number:int}}/files", self.files),
            Route(f"{PRIVATE_PATH}/starters/{{language}}.zip", self.starter),
        ]

    async def hand_in(self, request: Request) -> Response:
        entrant, number = self._entrant(request), request.path_params["number"]
        inbox.own_hand_in(entrant, number)
        queue = (await self._queue.latest()).state.queue
        return Body.of_json(report_hand_in(self._run, entrant, number, queue)).to(request)

    async def files(self, request: Request) -> Response:
        """An upload as it was sent, or else the files of its version."""
        entrant, number = self._entrant(request), request.path_params["number"]
        hand_in = inbox.own_hand_in(entrant, number)
        if hand_in.file and (sent := self._folder / HAND_INS / hand_in.file).is_file():
            return FileResponse(sent, media_type="application/octet-stream", filename=hand_in.source)
        if not (record := entrant.version_of(hand_in)) or not record.spec:
            raise HTTPException(404, "The files of that hand-in were not kept.")
        packed = _packed_version(Path(record.spec.base))
        headers = {"Content-Disposition": f'attachment; filename="bot-{number}.tar.gz"'}
        return StreamingResponse(packed, media_type="application/gzip", headers=headers)

    async def starter(self, request: Request) -> Response:
        self._owner(request)
        if (language := request.path_params["language"]) not in LANGUAGES:
            raise HTTPException(404, "There is no starter in that language.")
        packed = await asyncio.to_thread(_packed_starter, language, self._settings.rules, self._settings.limit)
        headers = {"Content-Disposition": f'attachment; filename="bot-{language}.zip"'}
        return Response(packed, media_type="application/zip", headers=headers)

    def _owner(self, request: Request) -> str:
        return inbox.require_owner(self._run, request.path_params["secret"])[0]

    def _entrant(self, request: Request) -> Entrant:
        return self._run.state_of(alias := self._owner(request)).entrants[alias]

    async def _live_page(self, request: Request) -> LiveValue[PageState]:
        alias = self._owner(request)
        people = contest.members_of(self._run, alias)
        await self._queue.latest()
        await self._feedback.latest()
        if alias not in self._pages or self._pages[alias].people != people:
            live = LiveValue(lambda: self._make_state(alias), lambda: self._stamp_of(alias), self._page_rest)
            self._pages[alias] = _Page(people, live)
        page = self._pages[alias]
        page.asked_at = monotonic()
        return page.live

    def _stamp(self) -> object:
        return stamp_of_run(self._folder).change

    def _count_readers(self) -> int:
        since = monotonic() - READER_SECONDS
        return sum(page.asked_at > since for page in self._pages.values())

    def _page_rest(self, cost: float) -> float:
        return cost * max(REST, REST_FOR_EACH_READER * self._count_readers())

    def _feedback_rest(self, cost: float) -> float:
        return max(FEEDBACK_SECONDS, REST * cost, SECONDS_FOR_EACH_READER * self._count_readers())

    def _read_queue(self) -> _Queue:
        with RunReader.open(self._folder) as run:
            return _Queue(run.state(), contest.logs_of(run, (each for each in run.state().queue if each.is_building)))

    def _read_feedback(self) -> FeedbackPages:
        with RunReader.open(self._folder) as run:
            return FeedbackPages(run, marks={})  # Marks are the organiser's to give out.

    def _stamp_of(self, alias: str) -> object:
        assert self._queue.value
        state, logs = self._queue.value
        entrant = state.entrants.get(alias, Entrant(alias, ()))
        waiting = [(describe_hand_in(entrant, each, state.queue), logs.get(each.number)) for each in entrant.to_build]
        is_chosen = entrant.counting and ("choose", entrant.counting.name) in state.decided
        return entrant, is_chosen, inbox.is_over(entrant, time()), waiting, self._stamp_of_feedback(entrant)

    def _stamp_of_feedback(self, entrant: Entrant) -> object:
        """A value that changes when the feedback visibly does. Ratings are rounded, as every game moves them all."""
        feedback, result = self._result_of(entrant)
        versions = [
            (record.name, record.status, standing and (standing.total.games, round(standing.mu, 1)))
            for record, standing in result.versions
        ]
        return versions, result.entrant.hand_ins[-1:], result.rank, result.ranked, feedback.count_graded(result)

    def _result_of(self, entrant: Entrant) -> tuple[FeedbackPages, EntrantResult]:
        """The entrant's result as it was last worked out. It is found by its people, as an alias can change hands."""
        feedback = self._feedback.value
        assert feedback
        found = next((each for each in feedback.results if each.entrant.people == entrant.people), None)
        return feedback, found or EntrantResult(replace(entrant, versions=(), counting=None), [])

    def _make_state(self, alias: str) -> PageState:
        page, settings, path = self._pages[alias], self._settings, path_of(printable(self._app.runs.root.name))
        with RunReader.open(self._folder) as run:
            state = run.state_of(alias)
            entrant = state.entrants[alias]
            queue = self._queue.value.state.queue if self._queue.value else []
            hand_ins = [report_hand_in(run, entrant, number, queue) for number in range(1, len(entrant.hand_ins) + 1)]
            stamp = self._stamp_of_feedback(entrant)
            if not page.feedback or page.feedback[0] != stamp:
                page.feedback = stamp, *_feedback_of(run, *self._result_of(entrant))
            identity = identity_of(run)
        _, feedback, data = page.feedback
        context = feedback | {
            "path": path,
            "hand_ins": hand_ins[::-1],
            "logs_shown": LOGS_SHOWN,
            "offers": {each["number"]: _offers(state, entrant, each["number"]) for each in hand_ins},
            "deadline": entrant.deadline,
            "is_over": inbox.is_over(entrant, time()),
            "withdrawal": inbox.WITHDRAWN if entrant.withdrawn else "",
            "languages": LANGUAGES,
            "unbuildable": self._unbuildable,
            "limits": self._limits(),
            "rules_text": _as_html(manual.rules_of(settings.rules.name)),
            "protocol_text": _as_html(manual.page("protocol")),
        }
        constants = {
            **board_data(settings.rules),
            "path": path,
            "public": True,
            "mostFiles": MOST_FILES,
            "clutter": {"names": sorted(CLUTTER_NAMES), "marks": list(CLUTTER_MARKS), "config": FOLDER_CONFIG},
        }
        return PageState(context, data | {"identity": identity}, constants)

    def _limits(self) -> dict[str, object]:
        settings = self._settings
        return {
            "margin": duration(settings.timeouts.margin_ms),
            "startup": duration(settings.timeouts.startup_ms),
            "build": duration(settings.timeouts.build_ms),
            "memory": megabytes(settings.memory_bytes or IN_PLAY.memory_bytes or 0),
            "size": megabytes(MOST_BYTES),
            "files": MOST_FILES,
            "an_hour": inbox.MOST_AN_HOUR,
            "disk": megabytes(self._most_disk),
        }


def _feedback_of(
    run: RunReader, feedback: FeedbackPages, result: EntrantResult
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The feedback page's context, and data with which the scripts fetch games from the public routes."""
    context = feedback.context(run, result)
    context["selection"] = "Those of your newest version that has played, unless you choose another engine."
    played = [entry.record.name for entry in reversed(result.versions) if entry.standing]
    data = {
        "engines": [*map(printable, dict.fromkeys([*played, *(row.name for row, _ in context["opponents"])]))],
        "featured": feedback.featured(run, result),
        "own_page": True,
        "graded": feedback.count_graded(result),
    }
    return context, data


def _offers(state: LeagueState, entrant: Entrant, number: int) -> dict[str, bool]:
    """What the entrant can do with one of its hand-ins."""
    hand_in = inbox.own_hand_in(entrant, number)
    record = entrant.version_of(hand_in)
    return {
        "download": bool(hand_in.file or (record and record.spec)),
        "choose": record != entrant.counting and not inbox.why_not_chosen(state, entrant, hand_in, time()),
    }


def _packed_version(folder: Path) -> Iterator[bytes]:
    """The pieces of a tar file. A link is packed as a link, so a build cannot smuggle another file out."""

    def without_owner(item: tarfile.TarInfo) -> tarfile.TarInfo:
        item.uid, item.gid, item.uname, item.gname = 0, 0, "", ""
        return item

    with TemporaryFile() as packed:
        with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
            archive.add(folder, "bot", filter=without_owner)
        packed.seek(0)
        yield from iter(lambda: packed.read(1 << 20), b"")


@cache
def _packed_starter(language: str, rules: Game, limit: Limit) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for path, text in starter_files(language, rules, limit, standalone=True).items():
            archive.writestr(f"bot/{path}", text)
    return packed.getvalue()


@cache
def _as_html(markdown: str) -> Markup:
    """A page of the manual, less its title. Its links lead to pages that are not served, so they become plain text."""
    renderer = MarkdownIt("commonmark", {"html": False}).enable("table")
    for rule in ("link_open", "link_close"):
        renderer.add_render_rule(rule, lambda *_: "")
    return Markup(renderer.render(markdown.partition("\n")[2]))
