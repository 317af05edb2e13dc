"""The tables of a stored run. A change here needs a new version, a migration and a stored run in the tests."""

FORMAT_VERSION = 4

_GAME = """
    id INTEGER PRIMARY KEY,
    round INTEGER NOT NULL,
    white TEXT NOT NULL,
    black TEXT NOT NULL,
    opening TEXT NOT NULL,   -- the moves of the opening
    moves TEXT NOT NULL,     -- the engines' moves after it
    winner TEXT,             -- white, black or NULL
    reason TEXT NOT NULL,
    times_us TEXT NOT NULL,  -- JSON, one for each of the engines' moves
    fault TEXT,              -- JSON, for a forfeit
    worker TEXT,
    ended INTEGER            /* seconds since 1970 */
"""

TABLES = {
    "meta": "key TEXT PRIMARY KEY, value TEXT NOT NULL /* JSON */",
    "openings": "number INTEGER PRIMARY KEY, moves TEXT NOT NULL",
    "engines": """
        number INTEGER PRIMARY KEY,  -- the order of arrival
        name TEXT NOT NULL UNIQUE,
        spec TEXT,                   -- JSON; NULL for one that was turned away
        program TEXT NOT NULL,       -- JSON: its files, and what was left out
        failure TEXT,                -- JSON, if it was turned away or set aside
        arrived TEXT,
        family TEXT,
        version INTEGER,
        note TEXT,
        revision TEXT,
        digest TEXT
    """,
    # A match is stored before its first game is played. A run is lengthened by adding matches.
    "matches": """
        first_id INTEGER PRIMARY KEY,
        round INTEGER NOT NULL,
        first TEXT NOT NULL,
        second TEXT NOT NULL,
        games INTEGER NOT NULL,
        first_opening INTEGER NOT NULL,
        options TEXT                 -- JSON, each side's; NULL if neither has any
    """,
    "games": _GAME,
    # A voided game moves here, so no query of `games` has to know of it.
    "voided": f"{_GAME}, why TEXT NOT NULL",
    # Each game's reports and CPU time. They would make the rows of `games`, which the ratings scan, far longer.
    "efforts": """
        game INTEGER PRIMARY KEY,
        reports BLOB,                -- zlib: a line for each of the engines' moves, empty or an `info` line
        white_cpu_us INTEGER,
        black_cpu_us INTEGER
    """,
    "grades": "game INTEGER PRIMARY KEY, grade TEXT NOT NULL /* JSON: its mistakes and its blunders */",
    # What every later table of the run should say.
    "remarks": "number INTEGER PRIMARY KEY, text TEXT NOT NULL",
    # The rest are a league's. Their columns are the fields of the records in model/contest.py.
    "people": """
        id TEXT NOT NULL,
        name TEXT NOT NULL,
        alias TEXT NOT NULL,
        team TEXT,
        deadline TEXT,
        identifier TEXT,
        email TEXT,
        number INTEGER PRIMARY KEY
    """,
    "hand_ins": """
        source TEXT NOT NULL,
        time TEXT NOT NULL,
        known_by TEXT NOT NULL,
        people TEXT NOT NULL,        -- their numbers, each between spaces
        marked_late INTEGER,
        upload INTEGER NOT NULL,
        file TEXT,
        size INTEGER NOT NULL,
        is_building INTEGER NOT NULL,
        entry TEXT,
        number INTEGER PRIMARY KEY
    """,
    "logs": "hand_in INTEGER PRIMARY KEY, text TEXT NOT NULL /* what its build and its trial printed */",
    "decisions": "step INTEGER NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, value TEXT, time TEXT NOT NULL",
    "terms": "yardstick TEXT NOT NULL, label TEXT NOT NULL, share REAL NOT NULL, most_games INTEGER, points REAL",
}
