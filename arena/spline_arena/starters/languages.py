"""How the starter of each language is built and run."""

import shutil
from typing import NamedTuple

from ..model.tournament import PYTHON


class Language(NamedTuple):
    title: str
    source: str
    function: str
    command: str
    build: str = ""
    tools: tuple[str, ...] = ()
    toolchain: str = ""

    def missing_tools(self) -> list[str]:
        return [tool for tool in self.tools if not shutil.which(tool)]


LANGUAGES = {
    "python": Language("Python", "bot.py", "choose_move", f"{PYTHON} bot.py"),
    "c": Language("C", "bot.c", "choose_move", "./bot", "cc -O2 bot.c -o bot -lm", ("cc",), "gcc or clang"),
    "javascript": Language("JavaScript", "bot.js", "chooseMove", "node bot.js", "", ("node",), "Node.js 16 or later"),
    "rust": Language(
        "Rust", "bot.rs", "choose_move", "./bot", "rustc -O --edition 2021 bot.rs", ("rustc",), "Rust 1.62 or later"
    ),
    "java": Language(
        "Java", "Bot.java", "chooseMove", "java -cp . Bot", "javac Bot.java", ("javac", "java"), "a JDK, 17 or later"
    ),
}
