"""Stands in for gcc under Wine, by running Linux's MinGW. Wine cannot wait for that, so files carry the outcome."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def on_linux(word: object) -> str:
    path = str(word).replace("C:", f"{os.environ['BRIDGE']}/prefix/drive_c")
    return shlex.quote(path.replace("Z:", "").replace("\\", "/"))


with tempfile.TemporaryDirectory(dir=os.environ["BRIDGE"]) as name:
    script, output, code = (Path(name, part) for part in ("script", "output", "code"))
    script.write_bytes(
        f"cd {on_linux(Path.cwd())}; export PATH=/usr/bin:/bin\n"
        f"x86_64-w64-mingw32-gcc {' '.join(map(on_linux, sys.argv[1:]))} >{on_linux(output)} 2>&1\n"
        f"echo $? >{on_linux(code)}\n".encode()
    )
    subprocess.run(["start.exe", "/unix", "/bin/sh", on_linux(script)], check=False)
    while not (code.exists() and code.read_bytes()):
        time.sleep(0.05)
    sys.stderr.buffer.write(output.read_bytes())
    sys.exit(int(code.read_bytes()))
