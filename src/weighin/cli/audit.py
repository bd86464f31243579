"""`weighin audit`"""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from weighin.cli import options as o
from weighin.cli.overwriting import refuse_to_overwrite
from weighin.cli.terminal import counted, notice, one_line, print_table, safe
from weighin.core import InputError
from weighin.core.interval import Interval
from weighin.core.money import dollars

if TYPE_CHECKING:
    from weighin.audit.findings import Findings
    from weighin.audit.proof import Guarantee


def audit(
    sample: Annotated[
        int | None, Option("--sample", min=1, help="Draw this many rows for a person to label.")
    ] = None,
    max_error: o.MaxError = None,
    batch: o.OneBatch = None,
    restart: Annotated[
        bool, Option("--restart", help="Begin a new sample, of the rows that have no label now.")
    ] = False,
    seed: Annotated[
        int | None, Option("--seed", help="Fixes a new sample. By default it is drawn afresh.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The sample as .jsonl, .csv, .tsv or .xlsx; the report as .json."),
    ] = None,
    plot: Annotated[
        Path | None, Option("--plot", help="Draw error against coverage, as .png, .svg or .pdf.")
    ] = None,
    config: o.ConfigFile = None,
    store: o.Store = None,
    team_name: o.TeamName = None,
    as_json: o.Json = False,
) -> None:
    """Prove how many of the accepted rows are right.

    Draw rows with --sample, fill in their truth, and give them to `weighin feedback --file`. Then --max-error
    (by default 0.05) finds the lowest confidence that keeps within it.
    """
    from weighin.audit.findings import examine
    from weighin.audit.proof import DEFAULT_MAX_ERROR
    from weighin.audit.sample import draw, find_audit
    from weighin.files.writing import OutputFile
    from weighin.orchestrator import Orchestrator

    if (restart or seed is not None) if sample is None else (max_error is not None or plot):
        raise InputError(
            "draw with --sample, and any --restart or --seed; then report with --max-error and --plot"
        )
    if sample is None and output and output.suffix.lower() not in (".json", ".jsonl"):
        raise InputError(
            f"{output}: a report is .json; for rows to label add --sample, for a picture use --plot"
        )
    settings = o.configure(config, store, team=team_name)
    o.require_store(settings)
    with closing(Orchestrator(settings)) as team:
        if sample is not None:
            if output:
                refuse_to_overwrite(team, output)
            file = output and OutputFile(output, Path(team.log.database.label), for_excel=True)
            rows = draw(team, sample, batch, restart=restart, seed=seed)
            if file:
                with closing(file):
                    file.write_all(rows, last="truth")
            _show_sample(rows, sample, output, as_json)
            if (drawn := find_audit(team, batch)[1]) and len(drawn.sizes) > 1:
                notice(
                    f"This is draw {len(drawn.sizes)} of one sample, whose earlier labels are kept."
                    " Each further draw lowers the guarantee's 95% a little, though never under 90%."
                )
            return
        findings = examine(team, DEFAULT_MAX_ERROR if max_error is None else max_error, batch)
    if output:
        output.write_text(json.dumps(asdict(findings)) + "\n")
    if as_json:
        print(json.dumps(asdict(findings)))
    else:
        _show_findings(findings)
    if plot:
        from weighin.audit.plot import plot_curve

        plot_curve(findings, plot)


def verdict_lines(found: "Guarantee") -> list[str]:
    from weighin.audit.verdict import what_is_proven, what_labels_would_gain

    if found.reachable:
        rows = counted(found.unlabelled, "row")
        accepts = f"That accepts {found.accepted:,} of {rows} without a label ({found.coverage:.0%})."
        lines = [what_is_proven(found), accepts]
    elif found.labels:
        limit, labels = f"{100 * found.max_error:.4g}%", counted(found.labels, "random label")
        lines = [f"An error of {limit} is out of reach with {labels}, so no row is accepted."]
    else:
        lines = []
    return [line for line in (*lines, what_labels_would_gain(found), *found.notes) if line]


def _show_sample(rows: Sequence[Mapping[str, Any]], wanted: int, output: Path | None, as_json: bool) -> None:
    for row in rows if as_json or not output else ():
        print(json.dumps(row) if as_json else f"{row['ref']}  {one_line(row['prompt'], 100)}")
    drew = f"Drew {counted(len(rows), 'row')}{'' if len(rows) == wanted else ', all that have no label'}."
    if output:
        notice(f"{drew} Fill in every truth, and run `weighin feedback --file {output}`.")
    else:
        notice(f"{drew} Label them on the Review page, or run this again with --output for a file.")


def _show_findings(found: "Findings") -> None:
    print("\n".join(map(safe, verdict_lines(found))), end="\n\n")
    if found.missing:
        notice("Labels in a file count once it is given to `weighin feedback --file`.")
    header = ["", "rows", "right (95% interval)", "the team on those rows", "cost of 1,000"]
    rows = [
        [
            each.name if each is not found.team else "the team",
            f"{each.rows:,}",
            _share(each.accuracy),
            _share(each.team_accuracy) if each is not found.team else "",
            "-" if each.cost is None else dollars(1000 * each.cost),
        ]
        for each in (found.team, *found.agents)
    ]
    print_table(header, rows, numbers=header[1:])
    if found.agreement is not None:
        print(f"\nThe agents' agreement, as Krippendorff's alpha, is {found.agreement:.2f}.")
    if found.confusions:
        print()
        mistakes = ([one_line(c.truth, 40), one_line(c.answer, 40), f"{c.rows:,}"] for c in found.confusions)
        print_table(["the truth", "the team said", "drawn rows"], mistakes, numbers=["drawn rows"])


def _share(share: Interval | None) -> str:
    return "-" if share is None else f"{share.mean:.1%} ({share.low:.1%} to {share.high:.1%})"
