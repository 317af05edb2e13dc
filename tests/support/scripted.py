"""An engine that does what its arguments say: for each COMMAND=ACTIONS, in turn, when it is sent that command.

Actions are joined by `;`. Each is a line to print, or `sleep S`, `after S LINE` (from another thread), `spin S`,
`run PYTHON`, or nothing. A command's last argument is used again and again. It keeps what it is sent in HEARD.
"""

import os
import sys
import time
from threading import Timer

script = {}
for argument in sys.argv[1:]:
    command, _, actions = argument.partition("=")
    script.setdefault(command, []).append(actions)
script = {"ugi": ["ugiok"], "isready": ["readyok"], "go": ["bestmove 1a1"], **script}


def say(line):
    os.write(1, f"{line}\n".encode())


def act(action):
    match action.split(" ", 1):
        case ["sleep", seconds]:
            time.sleep(float(seconds))
        case ["after", rest]:
            seconds, line = rest.split(" ", 1)
            Timer(float(seconds), say, [line]).start()
        case ["spin", seconds]:
            end = time.process_time() + float(seconds)
            while time.process_time() < end:
                pass
        case ["run", code]:
            exec(code, globals())
        case _ if action:
            say(action)


for line in sys.stdin:
    if heard := os.environ.get("HEARD"):
        with open(heard, "a") as file:
            file.write(line)
    turns = script.get(command := line.split()[0], [""])
    for action in (turns.pop(0) if len(turns) > 1 else turns[0]).split(";"):
        act(action)
    if command == "quit":
        break
