import click

from ..support.text import printable


@click.command("submit")
@click.argument("source")
@click.argument("link", envvar="ARENA_LINK")
@click.option("--no-wait", is_flag=True, help="Stop at the receipt, and do not wait for the build.")
def command(source: str, link: str, no_wait: bool) -> None:
    """Hand an engine in to a hosted contest.

    SOURCE is a folder, FOLDER@REVISION, a zip or a tar file, or a starter's lone source file. LINK is your private
    link, which may be in ARENA_LINK instead. The exit code is 1 if the engine is refused.

    \b
    Example:
      arena submit bot https://example.org/ai/entrant/SECRET
    """
    from ..contest.submission import await_outcome, submit
    from ..terminal.printer import Printer

    with Printer() as printer:
        receipt = submit(source, link, printer)
    received = f"Hand-in {receipt['number']}, {receipt['name']}, was received at {receipt['received']}."
    click.echo(printable(received))
    if no_wait:
        return
    with Printer() as printer:
        hand_in = await_outcome(link, receipt["number"], printer)
    click.echo(printable("\n".join(filter(None, (hand_in["log"], hand_in["summary"], hand_in["details"]))), keep="\n"))
    if hand_in["status"] != "accepted":
        raise SystemExit(1)
