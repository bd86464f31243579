"""`weighin doctor`"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from weighin.cli import options as o
from weighin.cli.terminal import notice, print_table, safe
from weighin.core import CallError, InputError
from weighin.core.money import dollars

if TYPE_CHECKING:
    from weighin.config import Config
    from weighin.providers.checkup import Checkup


def doctor(
    tools: Annotated[bool, Option("--tools", help="Also try a tool, in a second call.")] = False,
    webhook: Annotated[
        bool, Option("--webhook", help="Post a test message to the webhook instead, and call no agent.")
    ] = False,
    config: o.ConfigFile = None,
    as_json: o.Json = False,
) -> None:
    """Make one tiny call to each agent, and show its key, price, latency, features and any fix."""
    from contextlib import closing

    from weighin._loop import wait_for
    from weighin.orchestrator import Orchestrator
    from weighin.providers.checkup import check

    settings = o.configure(config, "sqlite://")  # the store is left alone
    if webhook:
        _try_webhook(settings, as_json)
        return
    if not settings.names_agents:
        notice("No config names any agents, so this is the built-in team. `weighin init` writes one.")
    with closing(Orchestrator(settings)) as team:
        checkups = wait_for(check(team.lineup.everyone, settings.timeout, tools=tools))
    if as_json:
        for checkup in checkups:
            print(json.dumps(asdict(checkup)))
    else:
        _show(checkups)
        if settings.webhook_settings:
            notice("`weighin doctor --webhook` posts a test message to the webhook.")
    if any(checkup.status == "failed" for checkup in checkups):
        raise Exit(1)


def _try_webhook(settings: "Config", as_json: bool) -> None:
    from weighin.alerts.messages import of_trial
    from weighin.alerts.webhook import Webhook
    from weighin.store.alerts import new_id

    if not settings.webhook_settings:
        raise InputError("the config names no webhook; set webhook or webhook_env")
    problem = None
    try:
        Webhook(settings).post(new_id(), of_trial(settings.name))
    except CallError as error:
        problem = str(error)
    if as_json:
        print(json.dumps({"name": "webhook", "status": "failed" if problem else "ok", "problem": problem}))
    elif problem:
        print(f"The webhook did not take the test message: {problem}. Check its address and its secret.")
    else:
        print("The webhook took the test message.")
    if problem:
        raise Exit(1)


def _show(checkups: "Sequence[Checkup]") -> None:
    rows = (
        [
            checkup.name,
            checkup.status.replace("_", " "),
            checkup.key or "-",
            _price(checkup.price),
            "-" if checkup.seconds is None else f"{checkup.seconds:.2f}",
            ", ".join(feature for feature, works in checkup.supports.items() if works) or "-",
        ]
        for checkup in checkups
    )
    print_table(["agent", "status", "key", "$/M in, out", "seconds", "supports"], rows, numbers=["seconds"])
    for checkup in checkups:
        lines = [checkup.problem, checkup.fix and f"Fix: {checkup.fix}.", *checkup.notes]
        if any(lines):
            print(safe("\n  ".join([f"\n{checkup.name}:", *filter(None, lines)])))
    if spent := sum(checkup.cost or 0 for checkup in checkups):
        more = any(checkup.cost is None for checkup in checkups)
        print(f"\nThese calls cost {'at least ' if more else ''}{dollars(spent)}.")


def _price(price: dict[str, float] | None) -> str:
    if price is None:
        return "unknown"
    return f"{price['input']:g}, {price['output']:g}" if any(price.values()) else "free"
