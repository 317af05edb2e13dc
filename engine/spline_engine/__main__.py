"""The `spline-engine` command."""

import sys

from spline_protocol import serve

from .players import PLAYERS, create

EXAMPLES = """\
examples:
  printf 'position startpos moves 1b2\\ngo movetime 100\\n' | spline-engine mcts
  printf 'go solve distance\\n' | spline-engine perfect
"""


def main() -> None:
    # An engine starts once for every match, so the usual call does not wait for argparse to load.
    name = sys.argv[1] if len(sys.argv) == 2 and sys.argv[1] in PLAYERS else _parse_arguments()
    if name in PLAYERS:
        serve(create(name))
        return
    from .bench import print_bench

    try:
        print_bench()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def _parse_arguments() -> str:
    from argparse import ArgumentParser, RawDescriptionHelpFormatter
    from importlib.metadata import version

    jobs = {**PLAYERS, "bench": "no engine: time a fixed set of searches and print their signature"}
    parser = ArgumentParser(
        prog="spline-engine",
        description="Run a bundled engine, which speaks UGI on standard input and output.\n\nnames:\n"
        + "\n".join(f"  {name:<11}{job}" for name, job in jobs.items()),
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("name", metavar="NAME", type=str.lower, choices=jobs, help="one of the names above")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('spline-arena')}")
    return str(parser.parse_args().name)


if __name__ == "__main__":
    main()
