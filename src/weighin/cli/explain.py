"""`weighin explain`"""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from weighin.cli import options as o
from weighin.cli.terminal import one_line, print_table

if TYPE_CHECKING:
    from weighin.attribution.explanation import Credit, Explanation

_MEANINGS = {
    ("contribution", False): "the grade with the agent, less the grade without it",
    ("contribution", True): "the agent's share of the team's grade",
    ("influence", False): "how much the answer changes without the agent",
    ("influence", True): "the agent's share in this answer",
}


@o.with_options("budget_per_question")
def explain(
    id: Annotated[str, Argument(help="The decision's id or ref.")],
    by: Annotated[
        str | None,
        Option(
            "--by",
            help="vote or shapley, which are free; introspec or exact, which call models."
            " By default vote, or exact for an answer that a chair wrote.",
        ),
    ] = None,
    agent: Annotated[str | None, Option("--agent", help="Leave out only this agent.")] = None,
    budget: o.Budget = None,
    *,
    options: o.Flags,
    unconfined_code: o.Unconfined = False,
    config: o.ConfigFile = None,
    store: o.Store = None,
    team_name: o.TeamName = None,
    as_json: o.Json = False,
) -> None:
    """Show what each agent contributed to a stored decision."""
    import asyncio
    from contextlib import closing

    from weighin import attribution
    from weighin.alerts import with_alerts
    from weighin.orchestrator import Orchestrator

    settings = o.configure(
        config, store, options, budget=budget, unconfined_code=unconfined_code, team=team_name
    )
    o.require_store(settings, id)
    with closing(with_alerts(Orchestrator(settings))) as team:
        explanation = asyncio.run(attribution.explain(team, team.log.reader.find(id), by, agent))
    if as_json:
        print(json.dumps(explanation.to_dict()))
    else:
        _show(explanation)


def _show(explanation: "Explanation") -> None:
    from weighin.cli.show import describe_usage
    from weighin.core import Usage

    measure, credits = explanation.measure, explanation.agents
    grade = "truth unknown" if explanation.score is None else f"graded {explanation.score:.2f}"
    print(f"The team answered {_short(explanation.answer, 60)} ({grade}).")
    print(f"By {explanation.by}, {measure} is {_MEANINGS[measure, explanation.by == 'shapley']}.\n")
    columns = {
        "agent": [credit.name for credit in credits],
        "its answer": [_short(credit.answer) for credit in credits],
        "team without it": [_short(credit.without) for credit in credits],
        measure: [_effect(credit) for credit in credits],
    }
    if any(credit.others for credit in credits):
        columns["others without it"] = [_shifts(credit) for credit in credits]
    print_table(list(columns), zip(*columns.values(), strict=True), numbers=[measure])
    for note in explanation.notes:
        print(f"note: {one_line(note, 500)}")
    spent, in_all = explanation.usage, sum((credit.usage for credit in credits), Usage())
    cached = f"; {spent.cached_tokens:,} of the tokens in came from a cache" if spent.cached_tokens else ""
    stored = f"; with stored results, {describe_usage(in_all)}" if in_all.calls > spent.calls else ""
    print(f"\n{describe_usage(spent)}{cached}{stored}")


def _effect(credit: "Credit") -> str:
    return f"{credit.effect:+z.2f}" + (f" ± {credit.margin:.2f}" if credit.margin else "")


def _shifts(credit: "Credit") -> str:
    moves = (
        f"{each.name}: {_short(each.answer, 12)} -> {_short(each.without, 12)} ({each.effect:+z.2f})"
        for each in credit.others
        if each.answer != each.without
    )
    return "; ".join(moves) or "unmoved"


def _short(answer: Any, width: int = 24) -> str:
    return "nothing" if answer is None else one_line(answer, width)
