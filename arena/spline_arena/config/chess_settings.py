"""What to do in place of a setting of cutechess, fastchess or OpenBench. The arena accepts none of them."""

from ..model.keys import squash

_ADVICE = {
    "tc timecontrol clock time inc increment": "for 10+0.1, write limit: {clock: 10s, increment: 100ms}",
    "st timepermove movetime": "for 1 second a move, write limit: {movetime: 1s}",
    "nodes maxnodes": "for 5,000 nodes a move, write limit: {nodes: 5000}",
    "depth maxdepth sd": "for 6 plies, write limit: {depth: 6}",
    "plies": "a search's are limit: {depth: 6}, and an opening's are openings: {random: 8}",
    "timemargin margin": "for 50 ms, write timeouts: {margin: 50ms}",
    "elo0 elo1 alpha beta": (
        "write sprt: {elo0: 0, elo1: 5}. These are logistic Elo, as in cutechess; fastchess's are normalised Elo "
        "unless it is given model=logistic, so the same figures are another test"
    ),
    "cmd arg args arguments": "an engine's program and its arguments are command: ./bot --fast",
    "option hash": "an engine's options are options: {Hash: 64}",
    "threads": "an engine's are options: {Threads: 2}, and the games played at once are concurrency: 2",
    "book bookfile file": "a book is named by openings: book.txt",
    "tournament": "write format: gauntlet, or another format",
    "variant": "write game: pylos, or another game",
    "restart": "remove it: an engine is restarted only after it fails, so have it clear its state at uginewgame",
    "recover": "remove it: an engine that fails is always restarted",
    "repeat noswap reverse": "remove it: every opening is played with both colours",
    "proto protocol": "remove it: every engine speaks the one protocol, which arena protocol prints",
    "draw resign maxmoves tb adjudication": "remove it: every game is played to its end",
    "pgnout epdout": "remove it: every game is stored, and arena games RUN --format pgn exports them",
}


def advice_for(key: str) -> str | None:
    """The advice for an unknown key, such as `tc` or `option.Hash`, if a chess runner has it."""
    word = squash(key.partition(".")[0])
    return next((advice for words, advice in _ADVICE.items() if word in words.split()), None)
