"""Reads a text file in the encodings that editors save, and replaces one safely."""

import codecs
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import get_native_id

from .errors import BadInput

_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))


def read_bytes(path: Path, most_mebibytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read((most_mebibytes << 20) + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if len(data) > most_mebibytes << 20:
        raise BadInput(f"{path}: the file is larger than the limit of {most_mebibytes} MiB")
    return data


def read_text(path: Path, most_mebibytes: int) -> str:
    """The text, with every line ending as a newline."""
    return decode(read_bytes(path, most_mebibytes), path).replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, path: Path) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise BadInput(
            f"{path}:{line}: byte 0x{data[error.start]:02x} is not UTF-8, and may be Windows-1252; "
            "save the file as UTF-8"
        ) from None
    if "\0" in text:
        raise BadInput(f"{path}:1: the file holds NUL bytes, so it is binary or unmarked UTF-16; save it as UTF-8")
    return text


def replace_text(path: Path, pieces: Iterable[str]) -> None:
    """Write a file so that it appears whole or not at all. Each thread has a draft of its own."""
    draft = path.with_name(f".arena-{get_native_id()}.draft")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
