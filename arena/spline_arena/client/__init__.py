"""The dialogue with an engine. `EngineClient` is the arena's side of it, for the referee and every tool.

An engine is always in one of these states. Each arrow is a method of `EngineClient`.

                 __init__                 configure, new_game
    not started ----------> IDLE ------------------------------> OWES READYOK
                 ugi, ugiok  |  ^ <------------------------------     |
                             |  |             readyok                 |
          think, solve, play |  | bestmove, solved                    | silence,
             position, go    v  |                                     | exit or a cap
                           SEARCHING ------------------------------> ENDED
                                     silence, exit, a cap, or two different answers

A question and its answer are an *exchange*. These files share the work of one:

- `process/pipes.py` makes the system calls.
- `process/engine_process.py` has the lines and the clock. `ask` opens an exchange and sets its deadline, and
  `read_line` raises an `EngineFailure` if the engine is silent, gone or over a cap.
- `client/answers.py` decides which line answers which question. The protocol has no ids, so it counts the `readyok`s
  that are owed and remembers the last `bestmove`.
- `client/client.py` keeps the state. It turns a failure into an `EngineError`, whose `Fault` says why, and ends the
  process. An illegal move is an error too, but leaves the engine IDLE.
- `running/referee/plies.py` is the referee's quick path. It writes to an engine that `is_idle` itself, and takes a
  prompt `readyok`, or some `info` lines and a legal move. At the first sign of anything else it passes what it has
  sent and read to the client, as a `Begun`, and the exchange goes on as if the client had opened it. After a move that
  it has taken itself, it brings the transcript and `Answers.last_move` and `last_position` up to date.

Three things can upset the order of the answers:

- Lines that come while the engine is IDLE are read before the next question. A repeat of the last answer earns a
  warning. A second, different `bestmove` is a fault, since nobody can know which move was meant.
- A `bestmove` that equals the last one may be a late repeat. The client sends `isready`, and a `bestmove` that comes
  before the `readyok` is the true answer.
- A caller that is interrupted leaves the engine SEARCHING. The next question first sends `stop`, and skips the answer.

An engine with `pause`, or in the sandbox, is stopped whenever it is IDLE, and the next write continues it.
"""
