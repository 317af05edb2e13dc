import json
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
ROOT = TESTS.parent


def load(name):
    return [json.loads(line) for line in (TESTS / "data" / f"{name}.jsonl").read_text().splitlines()]
