"""`clinagent doctor`: what works, what does not, and how to fix it."""

import typer

STYLES = {"ok": "green", "off": "yellow", "warn": "bold yellow", "FAIL": "bold red"}


def doctor() -> None:
    """Check the settings and every service, and say what to fix."""
    from clinagent.cli import checkup, display

    failed = False
    for name, result in checkup.run():
        display.say(f"{result.state:<5}{name}: {result.found}", STYLES[result.state])
        if result.fix:
            display.say(f"     {result.fix}")
        failed |= result.state == "FAIL"
    if failed:
        raise typer.Exit(1)
