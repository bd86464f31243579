"""Decisions, for people."""

from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from weighin.batch.replies import ReplyTally
from weighin.batch.summary import Summary
from weighin.cli.terminal import console, counted, notice, one_line, print_table, safe
from weighin.config import Config
from weighin.core import Usage
from weighin.core.money import dollars
from weighin.core.record import Record
from weighin.engine.asking_again import SECOND_CALL_FAILED
from weighin.files.columns import as_text
from weighin.files.results import option_behind

_FAILURES_IN_SUMMARY = 5
_AGENTS_IN_SUMMARY = 12
_ANSWER_WIDTH = 40
_A_GUESS = "The confidence is only a first guess, until there is feedback"
_NO_BASIS = "an estimate from agreement alone"


def show_decision(record: Record, *, with_basis: bool = True, streamed: bool = False) -> None:
    """The answer first, then the dissent, each agent's answer, weight and reason, and the cost."""
    decision, answer = record.decision, _answer_in_words(record)
    is_prose = decision.format == "text" and decision.answer is not None
    if streamed:
        print()
    if not (streamed and is_prose):
        is_long = is_prose and _is_long(answer)
        console().print(safe(answer) + "\n" * is_long, style=None if is_long else "bold", soft_wrap=True)
    if decision.dissent and (is_prose or record.round.objections):
        for each in decision.dissent:
            caution = " (flagged, as it may try to instruct its reader)" if each.get("flagged") else ""
            _print_under(f"Dissent from {', '.join(each['agents'])}{caution}:", each["text"])
    sure = "" if decision.status == "no_answer" else f"confidence {decision.confidence:.2f}, "
    spread = "" if decision.spread is None else f"spread {decision.spread:.3g}, "
    print(safe(f"{sure}{spread}{decision.status}, by {decision.method}"))
    if decision.field_confidence:
        print(
            one_line(", ".join(f"{name} {each:.2f}" for name, each in decision.field_confidence.items()), 500)
        )
    if with_basis and record.answer.sources:
        print(_describe_bases(Counter([decision.basis]), record.answer.is_track_record))
    print()
    rows = (
        [
            vote.name,
            _short(vote.answer, _ANSWER_WIDTH),
            f"{vote.weight:.2f}",
            f"{vote.reputation:.2f}",
            "; ".join(vote.notes),
        ]
        for vote in decision.agents
    )
    print_table(["agent", "answer", "weight", "reputation", "why"], rows, numbers=["weight", "reputation"])
    for note in decision.notes:
        print(f"note: {one_line(note, 500)}")
    print()
    for proposal in record.round.proposals if decision.format == "text" else ():
        is_shown = proposal.text.strip() == answer or (streamed and proposal.text == decision.text)
        if _is_long(proposal.text) and not is_shown:
            _print_under(f"{proposal.agent} replied:", proposal.text)
    print(f"{describe_usage(decision.usage)}; id {safe(decision.id)}")


def brief_line(record: Record) -> str:
    decision = record.decision
    answer = None if decision.answer is None else _answer_in_words(record)
    status = "" if decision.status == "ok" else f", {decision.status}"
    votes = ", ".join(f"{vote.name}: {_short(vote.answer, 16)}" for vote in decision.agents)
    sure = f"({decision.confidence:.2f}{status})"
    return f"{safe(decision.id)}  {_short(answer, 60)}  {sure}  {one_line(votes)}"


def describe_usage(usage: Usage) -> str:
    about = "about " if usage.estimated else ""
    tokens = f"{about}{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
    return (
        f"{counted(usage.calls, 'call')}, {tokens}, cost {dollars(usage.cost)}" if usage.calls else "no calls"
    )


def summary_lines(summary: Summary) -> Iterator[str]:
    if not summary.rows:
        return
    statuses = ", ".join(f"{count:,} {status}" for status, count in summary.statuses.most_common())
    yield f"{counted(summary.rows, 'row')} ({statuses}); {describe_usage(summary.usage)}"
    if summary.resumed:
        yield (
            f"{summary.resumed:,} came from an earlier run, with the agents as they were set up then;"
            " to decide them again, give --batch a new name"
        )
    yield from _describe_replies(summary.replies)
    if summary.lacking:
        yield f"In {counted(summary.lacking, 'row')} a call failed; --fill-in asks only those agents again"
    if summary.corrected:
        yield f"{summary.corrected:,} have feedback from a person, which `final` and `source` show"
    right, graded = summary.right, summary.graded
    if graded == summary.rows:
        yield f"Accuracy {right / graded:.1%} ({right:,} of {graded:,} with a truth)"
    elif graded:
        yield (
            f"Right on {right + summary.right_but_held:,} of the {graded:,} with a truth, which need not"
            " be like the other rows; `weighin audit` measures the whole file"
        )
    if summary.bases:
        basis = _describe_bases(summary.bases, summary.track_records == summary.bases.total())
        is_outdated = summary.corrected and not max(summary.bases)
        yield f"{basis}; the rows were decided before their feedback" if is_outdated else basis
    ranked = sorted(summary.reputation, key=lambda name: -summary.reputation[name])
    shown = ranked[:_AGENTS_IN_SUMMARY]
    for name in shown:
        graded = summary.agents_graded[name]
        record = f", right on {summary.agents_right[name]:,} of {graded:,}" if graded else ""
        yield f"  {name:{max(map(len, shown))}}  reputation {summary.reputation[name]:.2f}{record}"
    if len(ranked) > len(shown):
        yield f"  and {len(ranked) - len(shown):,} more agents"
    for name, warnings in summary.warnings.items():
        yield from (f"Warning: {name} {warning}" for warning in warnings)


def _describe_replies(tally: ReplyTally) -> Iterator[str]:
    if tally.unread:
        declined = f", of which {tally.declined:,} declined" if tally.declined else ""
        fix = "; --reader MODEL has a model read them" if tally.wants_reader else ""
        yield f"No answer could be read from {tally.unread:,} of the {tally.replies:,} replies{declined}{fix}"
    if tally.second_calls:
        yield f"{tally.second_calls:,} of the replies took a second call to find their answer"
    for who, count in tally.failures.most_common(_FAILURES_IN_SUMMARY):
        what = "The second call for an answer" if who == SECOND_CALL_FAILED else safe(who)
        yield f"{what} failed {counted(count, 'time')}: {one_line(tally.causes[who], 200)}"


def mention_default_team(config: Config) -> None:
    if not config.names_agents:
        notice(
            "No agents are configured, so the team is three small local models (SmolLM2), which is only for"
            " trying things out. `weighin init` writes a real team."
        )


def _describe_bases(bases: Counter[int], is_track_record: bool) -> str:
    """What the confidence of these rows rests on."""
    least, most = min(bases), max(bases)
    if not most:
        return _A_GUESS if is_track_record else f"The confidence is {_NO_BASIS}"
    pieces = f"{'' if least == most else 'up to '}{counted(most, 'piece')} of feedback"
    if is_track_record:
        return f"The confidence is only how earlier answers did, by {pieces}"
    exception = "" if least else f"; in {counted(bases[0], 'row')} it is {_NO_BASIS}"
    return f"The confidence rests on {pieces}{exception}"


def _is_long(text: str) -> bool:
    return len(text) > _ANSWER_WIDTH or "\n" in text.strip()


def _print_under(heading: str, text: str) -> None:
    """Indented, so that nothing in a reply can pass for a line of ours."""
    console().print(safe(heading), style="bold", soft_wrap=True)
    print(indent(safe(text.strip()), "  ", lambda _: True), end="\n\n")


def _short(answer: object, width: int) -> str:
    return "-" if answer is None else one_line(answer, width)


def _answer_in_words(record: Record) -> str:
    answer, option = record.answer.value, option_behind(record.answer.value, record.round.task)
    words = f"{answer}: {option}" if option else as_text(answer)
    if record.answer.accepted:
        return words
    return "No answer" if answer is None else f"No answer (it would suggest {one_line(words, 60)})"
