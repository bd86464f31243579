"""What must hold after a run."""

from collections import Counter
from statistics import median
from typing import NamedTuple

from benchmarks.server_load.clients import CUT_OFF, LEFT, REFUSED
from benchmarks.server_load.protocols import PATHS
from benchmarks.server_load.stored import records_in
from weighin.core.money import ROUNDING

OUTCOMES = {
    "ok": "Answered, or taken",
    "degraded": "Answered, though an agent failed",
    "reply_broke_off": "The stream broke off",
    "all_agents_failed": "Every agent asked failed",
    REFUSED: "Refused, with the budget spent",
    LEFT: "The client left",
    CUT_OFF: "Cut off by a kill",
}
MOST_GROWTH = 3.0  # MiB
LEAST_ANSWERED = 0.9  # or a run would prove little, as when a busy machine makes sound calls time out


class Check(NamedTuple):
    name: str
    result: str
    holds: bool


def checks(run):
    return [check for group in (_losses, _repeats, _spending, _memory, _coverage) for check in group(run)]


def _losses(run):
    told, stored = run.told, run.stored
    for name, given, kept in (
        ("decisions", told.decisions, stored.decisions),
        ("feedback", told.truths, stored.truths),
    ):
        lost = sum(kept.get(ref) != value for ref, value in given.items())
        yield Check(
            f"Acknowledged {name} missing or changed in the store",
            f"{lost:,} of {len(given):,}",
            bool(given) and not lost,
        )


def _repeats(run):
    told, stored = run.told, run.stored
    questions = Counter(question for question, _ in stored.decisions.values())
    twice = stored.events["decision"] - len(questions)
    yield Check("Questions decided twice in the log", f"{twice:,} of {len(questions):,}", not twice)
    twice = stored.events["feedback"] - len(told.truths)
    yield Check("Feedback logged twice", f"{twice:,} of {len(told.truths):,}", not twice)
    unheard = [question for ref, (question, _) in stored.decisions.items() if ref not in told.decisions]
    stray = sum(question not in told.unanswered for question in unheard)
    yield Check(
        "Stored decisions that no client heard of",
        f"{len(unheard):,}, of which {stray:,} had a client that was still waiting",
        not stray,
    )
    for name, is_equal in (
        ("Both servers' records of the agents", all(each == records_in(run.rebuilt) for each in run.served)),
        ("The state in the snapshots", run.cached == run.rebuilt),
    ):
        yield Check(f"{name}, against a rebuild from the log", "Equal" if is_equal else "Different", is_equal)


def _spending(run):
    spent = run.stored.spent
    yield Check(
        f"The budget of ${run.budget:.2f}",
        f"The provider billed ${run.bill:.4f}, and the store counts ${spent:.4f}",
        run.bill <= spent + ROUNDING and spent <= run.budget + ROUNDING,
    )


def _memory(run):
    """Medians, since learning the log again takes some memory for a moment."""
    tenth = len(run.memory) // 10
    middle, end = median(run.memory[4 * tenth : 5 * tenth]), max(median(run.memory[-tenth:]), run.memory[-1])
    yield Check(
        "The survivor's resident memory",
        f"{middle:.1f} MiB half-way, and {end:.1f} at the end",
        end - middle <= MOST_GROWTH,
    )


def _coverage(run):
    outcomes, kinds = run.told.outcomes, run.told.kinds
    answered = sum(outcomes[protocol, status] for protocol in PATHS for status in ("ok", "degraded"))
    yield Check(
        "Chats answered", f"{answered:,} of {run.requests:,}", answered >= LEAST_ANSWERED * run.requests
    )
    others = sum(count for (_, outcome), count in outcomes.items() if outcome not in OUTCOMES)
    yield Check("Requests that failed in any other way", f"{others:,}", not others)
    yield Check("Exit codes after SIGTERM", " and ".join(map(str, run.exit_codes)), not any(run.exit_codes))
    tried = {
        **{protocol: outcomes[protocol, "ok"] for protocol in PATHS},
        **{name: kinds[name] for name in ("auto", "route", "stream", "previous_response_id")},
        **{name: sum(outcomes[protocol, name] for protocol in PATHS) for name in (REFUSED, LEFT, CUT_OFF)},
    }
    missing = [name for name, count in tried.items() if not count]
    yield Check("Kinds of request or mishap that never occurred", ", ".join(missing) or "None", not missing)
