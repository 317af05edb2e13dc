"""How a source file of each language is built and run. A starter that has a Makefile is built by that."""

from typing import NamedTuple

from ..model.tournament import PYTHON
from ..process.launch import find_tool


class Language(NamedTuple):
    title: str
    source: str
    command: str
    build: str = ""
    tools: tuple[str, ...] = ()
    toolchain: str = ""
    leavings: tuple[str, ...] = ()
    """What its build, its runtime or a crash leaves in its folder, as patterns for git to ignore."""

    def missing_tools(self) -> list[str]:
        return [tool for tool in self.tools if not find_tool(tool)]


LANGUAGES = {
    "python": Language(
        "Python", "bot.py", f"{PYTHON} bot.py", toolchain="Python 3.11 or later", leavings=("__pycache__/",)
    ),
    "c": Language(
        "C",
        "bot.c",
        "./bot",
        "cc -O2 bot.c -o bot -lm",
        ("cc",),
        "gcc or clang",
        ("/bot", "/bot.exe", "/bot.dSYM/", "/core"),
    ),
    "cpp": Language(
        "C++",
        "bot.cpp",
        "./bot",
        "c++ -O2 -std=c++17 bot.cpp -o bot",
        ("c++", "make"),
        "g++ or clang++",
        ("/bot", "/bot.exe", "*.o", "/bot.dSYM/", "/core"),
    ),
    "javascript": Language(
        "JavaScript", "bot.js", "node bot.js", "", ("node",), "Node.js 16 or later", ("/node_modules/",)
    ),
    "rust": Language(
        "Rust",
        "bot.rs",
        "./bot",
        "rustc -O --edition 2021 bot.rs",
        ("rustc",),
        "Rust 1.62 or later",
        ("/bot", "/bot.exe", "/core"),
    ),
    "java": Language(
        "Java",
        "Bot.java",
        "java -cp . Bot",
        "javac Bot.java",
        ("javac", "java"),
        "a JDK, 17 or later",
        ("*.class", "/hs_err_pid*.log"),
    ),
}
