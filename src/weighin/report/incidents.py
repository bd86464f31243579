"""What has gone wrong with an agent, and when."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from weighin.core.warning import AgentWarning
from weighin.engine.downturns import ALL_DOMAINS, Watch
from weighin.engine.memory import Streak

if TYPE_CHECKING:
    from weighin.store.history import History

_IN_A_ROW = 5  # failed questions that make an outage,
_IN_A_ROW_IF_LASTING = 3  # and where waiting does not help
_LASTING = {
    401: "its key is refused",
    402: "its account is out of credit",
    403: "its key is not allowed to use the model",
    404: "its model or address is not found",
}
_PASSING = {408: "its calls time out", 429: "it is over a rate limit or a quota"}


@dataclass(frozen=True, slots=True)
class Outage:
    """An agent has failed every question for a while, in whatever domain. One reply ends it."""

    since: float
    """The Unix time of the first failure."""
    questions: int
    """How many it has failed in a row, with those that it was not called for while it rested."""
    status: int | None
    """The HTTP status of its latest call, if there was one."""
    cause: str
    """What that status means."""
    message: str | None
    """The latest error in full, unless its decision was forgotten."""
    ref: str | None
    """The decision that the latest call was for."""

    @property
    def warning(self) -> AgentWarning:
        """Without the message, which may quote a question, since warnings are sent on."""
        failed = f"{self.questions:,} questions failed in a row"
        return AgentWarning(f"is down since {moment(self.since)}: {self.cause}; {failed}", "outage")


@dataclass(frozen=True, slots=True)
class Downturn:
    """An agent's answers have become much worse, beside its own past and beside its peers."""

    at: float
    """The Unix time at which that most likely began."""
    domain: str | None
    """The domain in which it shows, or null for all of them together."""
    answers: int
    """How many of its answers have been judged since."""
    right: float
    """The share of those that were right: by feedback, or else by the team's answer."""
    expected: float
    """The share that its earlier answers to like questions promised."""

    @property
    def warning(self) -> AgentWarning:
        where = f" in {self.domain}" if self.domain else ""
        return AgentWarning(
            f"turned bad{where} around {moment(self.at)}: {self.right:.0%} of {self.answers:,} answers"
            f" since were right, where {self.expected:.0%} was usual",
            "downturn",
        )


def outage_of(history: "History", agent: str, streak: Streak | None) -> Outage | None:
    if not streak or streak.questions < (_IN_A_ROW_IF_LASTING if streak.status in _LASTING else _IN_A_ROW):
        return None
    if history.has_replied_elsewhere(agent, streak.last_call):
        return None
    ref, message = history.failure(streak.last_call, agent)
    since = history.time_of(streak.first)
    return Outage(since, streak.questions, streak.status, _cause(streak.status), message, ref)


def downturn_of(history: "History", agent: str, watch: Watch, domain: str | None) -> Downturn | None:
    """Of several, the one in the chosen domain; else the one in all together; else the earliest."""
    falls = {name: each[agent] for name, each in watch.items() if agent in each and each[agent].is_down}
    scopes = (
        [domain, ALL_DOMAINS] if domain else [ALL_DOMAINS, *sorted(falls, key=lambda n: falls[n].changed)]
    )
    for scope in scopes:
        if track := falls.get(scope):
            earned, expected, answers = track.since
            is_apart = scope != ALL_DOMAINS and len(watch) > 2
            at = history.time_of(track.changed)
            return Downturn(at, scope if is_apart else None, answers, earned / answers, expected / answers)
    return None


def _cause(status: int | None) -> str:
    if status is None:
        return "its calls time out, cannot connect or bring no reply"
    other = "its provider is failing" if status >= 500 else "its provider refuses the requests"
    return f"{_LASTING.get(status) or _PASSING.get(status, other)} (HTTP {status})"


def moment(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"
