"""`weighin agents`"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from weighin.cli import options as o
from weighin.cli.terminal import counted, one_line, print_table, safe
from weighin.core import InputError
from weighin.core.money import ROUNDING, dollars

if TYPE_CHECKING:
    from weighin.attribution.worth import Worth
    from weighin.core.interval import Interval
    from weighin.erc_8004 import FeedbackFile, Skipped
    from weighin.report import AgentReport
    from weighin.report.spending import Saving, Spending

_FEEDBACK_FOLDER = Path("erc-8004")


def agents(
    method: Annotated[str | None, Option("--method", help="By default the team's own.")] = None,
    domain: o.Domain = None,
    spending: Annotated[
        bool, Option("--spending", help="Show only what the team has spent and saved.")
    ] = False,
    erc_8004: Annotated[
        bool, Option("--erc-8004", help="Write reputations as ERC-8004 feedback files. No chain is touched.")
    ] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help=f"The folder for those files. [default: ./{_FEEDBACK_FOLDER}]"),
    ] = None,
    client: Annotated[
        str | None,
        Option("--client", metavar="ADDRESS", help="Your own address, as the giver of that feedback."),
    ] = None,
    config: o.ConfigFile = None,
    store: o.Store = None,
    team_name: o.TeamName = None,
    as_json: o.Json = False,
) -> None:
    """Show each agent's reputation, cost, availability and contribution, and what the team has spent."""
    from contextlib import closing

    from weighin.erc_8004 import feedback_files
    from weighin.orchestrator import Orchestrator
    from weighin.report import report_agents, reporting_method
    from weighin.report.spending import report_spending
    from weighin.store.database import missing_file

    if (output or client) and not erc_8004:
        raise InputError("--output and --client go with --erc-8004; add it, or remove them")
    if spending and erc_8004:
        raise InputError("--spending and --erc-8004 are different reports; ask for one at a time")
    settings = o.configure(config, store, team=team_name)
    if missing_file(settings.store or ""):
        settings = settings.but(store="sqlite://")  # looking should not create a file
    with closing(Orchestrator(settings)) as team:
        reporting = reporting_method(team, method)
        if erc_8004:
            _write(
                feedback_files(team, reporting, domain, client), output or _FEEDBACK_FOLDER, as_json=as_json
            )
            return
        reports = report_agents(team, reporting, domain, worth=not spending)
        spent = report_spending(team, reporting, domain, reports)
    if as_json:
        for each in [spent] if spending else reports:
            print(json.dumps(asdict(each)))
        return
    if not spending:
        _show(reports, domain, former=settings.names_agents)
        if not (spent.total or spent.unpriced_calls or spent.budget):
            return
        print()
    _show_spending(spent, reporting.name, domain)


def _write(entries: "Sequence[FeedbackFile | Skipped]", folder: Path, *, as_json: bool) -> None:
    from weighin.erc_8004 import Skipped

    for entry in entries:
        if isinstance(entry, Skipped):
            outcome, line = {"file": None, "skipped": entry.reason}, f"skipped, since {entry.reason}"
        else:
            path = folder / entry.name
            try:
                folder.mkdir(parents=True, exist_ok=True)
                path.write_bytes(json.dumps(entry.content, indent=2).encode() + b"\n")
            except OSError as error:
                raise InputError(
                    f"cannot write {path}: {error.strerror}; name a folder with --output"
                ) from None
            outcome, line = {"file": str(path), "skipped": None}, f"wrote {path}"
        print(json.dumps({"agent": entry.agent} | outcome) if as_json else safe(f"{entry.agent}: {line}"))


def _show(reports: "Sequence[AgentReport]", domain: str | None, *, former: bool) -> None:
    print(safe(f"By {reports[0].method}{f', in {domain}' if domain else ''}\n"))
    numbers = ["reputation", "asked", "available", "readable", "seconds", "cost"]
    rows = (
        [
            report.name + (" (not in the config)" if former and not report.on_team else ""),
            f"{report.reputation:.2f}",
            f"{report.asked:,}",
            _share(report.availability),
            _share(report.readable),
            "-" if report.seconds is None else f"{report.seconds:.1f}",
            dollars(report.cost),
        ]
        for report in reports
    )
    print_table(["agent", *numbers], rows, numbers=numbers)
    remarks = [f"{report.name}: {warning}" for report in reports for warning in report.warnings]
    remarks += [
        f"{report.name}'s latest error: {one_line(report.outage.message)}"
        for report in reports
        if report.outage and report.outage.message
    ]
    if not any(report.asked for report in reports):
        remarks.append("Nothing has been decided in this store yet.")
    if remarks:
        print(safe("\n" + "\n".join(remarks)))
    if len(measured := {report.name: report.worth for report in reports if report.worth}) > 1:
        _show_worth(measured)
    _show_advice([report for report in reports if report.on_team and report.asked])


def _show_worth(measured: "Mapping[str, Worth]") -> None:
    from weighin.report.incidents import moment

    graded = any(worth.measure == "contribution" for worth in measured.values())
    print(
        "\nRight answers that each agent added, in the latest decisions with a truth [95% interval]\n"
        if graded
        else "\nAnswers that each agent changed [95% interval]; feedback would tell if for the better\n"
    )
    if since := next(iter(measured.values())).since:
        print(f"Only decisions since {moment(since)} count, when a member turned bad or recovered.\n")
    numbers = ["decisions", "per 100 decisions", "per dollar"]
    rows = (
        [name, f"{worth.decisions:,}", _interval(worth.effect, 100), _interval(worth.per_dollar)]
        for name, worth in measured.items()
    )
    print_table(["agent", *numbers], rows, numbers=numbers)


def _show_advice(reports: "Sequence[AgentReport]") -> None:
    lines, undecided = [], dict[str, list[str]]()
    for report in reports:
        if report.advice and report.advice.action:
            lines.append(report.advice.text)
            if report.advice.action == "drop":
                lines.append("Then look again before you drop another: they may have covered for each other.")
        elif report.advice:
            undecided.setdefault(report.advice.text, []).append(report.name)
    lines += [f"{', '.join(names)}: {text}" for text, names in undecided.items()]
    if lines:
        print(safe("\n" + "\n".join(lines)))


def _show_spending(spent: "Spending", method: str, domain: str | None) -> None:
    from weighin.report.spending import PURPOSES

    lines = [f"Spent {dollars(spent.total)} under all methods{f', in {domain}' if domain else ''}"]
    lines += [f"  {PURPOSES[purpose]}: {dollars(cost)}" for purpose, cost in spent.by_purpose.items()]
    if len(spent.by_method) > 1:
        lines.append("  By method: " + ", ".join(f"{m} {dollars(c)}" for m, c in spent.by_method.items()))
    if spent.unpriced_calls:
        lines.append(f"  Left out: {counted(spent.unpriced_calls, 'call')} of unknown price")
    if budget := spent.budget:
        scope = ", in all domains" if domain else ""
        lines.append(
            f"Budget: {dollars(budget.used)} of {dollars(budget.limit)} used since it was set{scope}"
        )
    if saving := spent.saving:
        latest = counted(saving.questions, "question")
        lines += ["", f"Cost of the latest {latest} under {method}: {dollars(saving.cost)}"]
        lines.append(_beside(saving, "Asking everyone", saving.everyone))
        if saving.best:
            lines.append(_beside(saving, f"Asking only {saving.best}, the best member", saving.best_alone))
    print(safe("\n".join(lines)))


def _beside(saving: "Saving", way: str, estimate: float | None) -> str:
    if estimate is None:
        return f"  {way}: unknown, for want of a price"
    line = f"  {way}: an estimated {dollars(estimate)}"
    if saving.cost is None:
        return line
    if abs(saved := estimate - saving.cost) <= ROUNDING:
        return f"{line}, the same"
    return f"{line}, so the team " + (
        f"saved {dollars(saved)}" if saved > 0 else f"cost {dollars(-saved)} more"
    )


def _interval(interval: "Interval | None", scale: float = 1) -> str:
    if interval is None:
        return "-"
    mean, low, high = (scale * each for each in (interval.mean, interval.low, interval.high))
    digits = 0 if high - low >= 100 else 1 if high - low >= 0.5 else 2
    return f"{mean:z,.{digits}f} [{low:z,.{digits}f}, {high:z,.{digits}f}]"


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
