"""Looking for trouble and posting it, in a thread of its own, which lives only while there is work."""

import atexit
import logging
import threading
import time
from contextlib import suppress
from math import inf
from weakref import WeakSet

from weighin.alerts import messages
from weighin.alerts.webhook import Webhook
from weighin.core import CallError, InputError, StoreError
from weighin.core.warning import AgentWarning
from weighin.engine.budget import Budget
from weighin.orchestrator import Orchestrator
from weighin.providers.base import described
from weighin.providers.forks import renew_in_child
from weighin.report import AgentReport, report_agents
from weighin.store.alerts import AlertBook
from weighin.store.keys import KeyBudget
from weighin.store.payloads import digest
from weighin.store.spending import TotalBudget

LOOK_SECONDS = 5.0  # between two looks
FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 1.0, 300.0
LAST_RETRY_SECONDS = 2.0  # a team that is closing waits only for a retry that is this near
_CLOSE_SECONDS = 15.0
_GIVE_UP_DAYS = 3
_SPENT_SHARE = 0.1  # a refusal with more than this left may be of one very dear call

_log = logging.getLogger("weighin")
_watchers: "WeakSet[WebhookWatcher]" = WeakSet()


class WebhookWatcher:
    def __init__(self, team: Orchestrator, webhook: Webhook) -> None:
        self._team = team
        self._webhook = webhook
        self._reset()
        renew_in_child(self._reset)
        _watchers.add(self)

    def _reset(self) -> None:
        self._changed = threading.Condition()
        self._methods: set[str] = set()  # to look at
        self._refusals: dict[TotalBudget, tuple[float, float]] = {}  # the limit, and what was left
        self._thread: threading.Thread | None = None
        self._closing_at: float | None = None

    def learned(self, method: str) -> None:
        with self._changed:
            self._methods.add(method)
            self._start()

    def refused(self, budget: Budget) -> None:
        if isinstance(budget, TotalBudget):
            with self._changed:
                self._refusals[budget] = budget.limit, max(budget.left, 0.0)
                self._start()

    def wind_down(self) -> float:
        """Look once more, and send. Returns the time at which `close` gives up on that."""
        with self._changed:
            self._closing_at = self._closing_at or time.time()
            self._changed.notify_all()
            return self._closing_at + _CLOSE_SECONDS

    def close(self) -> None:
        """What the receiver does not take stays in the store for the next run."""
        deadline = self.wind_down()
        if thread := self._thread:
            thread.join(max(deadline - time.time(), 0))
        with self._changed:
            self._thread = self._closing_at = None

    def _start(self) -> None:
        if self._thread is None:
            with suppress(RuntimeError):  # out of threads; the next question tries again
                thread = threading.Thread(target=self._serve, name="weighin-alerts", daemon=True)
                thread.start()
                self._thread = thread

    @property
    def _is_wanted(self) -> bool:
        """False in a thread that `close` gave up on, which must not open the store again."""
        return self._thread is threading.current_thread()

    def _serve(self) -> None:
        while True:
            with self._changed:
                methods, self._methods = self._methods, set()
                refusals, self._refusals = self._refusals, {}
                is_last = self._closing_at is not None
            try:
                book = AlertBook(self._team.log.commits, self._webhook.digest)
                for budget, (limit, left) in refusals.items():
                    self._look_at_budget(book, budget, limit, left)
                for method in methods:
                    try:
                        self._look_at_agents(book, method)
                    except StoreError:
                        raise
                    except Exception as error:  # a plug-in's rule may raise anything, and quote a reply
                        _log.warning("looking at the agents failed with %s", type(error).__name__)
                due = self._send(book)
            except StoreError:  # questions meet the same failure, and report it
                with self._changed:
                    self._methods, self._refusals = methods | self._methods, refusals | self._refusals
                due = time.time() + LOOK_SECONDS
            except Exception as error:
                _log.warning("looking for alerts failed: %s", described(error))
                due = inf
            if not self._rest(due, is_last):
                return

    def _rest(self, due: float, was_last_look: bool) -> bool:
        """Wait for the next turn, and say whether there is one."""
        next_look = time.time() + LOOK_SECONDS
        with self._changed:
            while self._is_wanted:
                now, has_news = time.time(), bool(self._methods or self._refusals)
                if self._closing_at is None:
                    turn = min(due, next_look) if has_news else due
                    is_over = turn == inf and now >= next_look
                else:
                    turn = now if has_news and not was_last_look else due
                    is_over = turn > max(self._closing_at + LAST_RETRY_SECONDS, now)
                if is_over:
                    self._thread = None
                elif turn <= now:
                    return True
                else:  # news does not wake it, which would cost each question a switch of threads
                    self._changed.wait(min(turn - now, LOOK_SECONDS))
        return False

    def _look_at_budget(self, book: AlertBook, budget: TotalBudget, limit: float, left: float) -> None:
        is_spent, name = left <= _SPENT_SHARE * limit, self._team.config.name
        key = budget.name if isinstance(budget, KeyBudget) else None
        scope = digest("budget", budget.account, is_spent)
        body = messages.of_budget(name if key else budget.account, key, limit, left, is_spent=is_spent)
        book.observe(scope, {digest(scope, float(limit)): body}, time.time())

    def _look_at_agents(self, book: AlertBook, method_name: str) -> None:
        team, name, since = self._team, self._team.config.name, time.time()
        if team.config.store is None or not self._is_wanted:
            return
        try:
            method = team.method_named(method_name)
        except InputError:  # feedback on the decision of a method that another program has the code of
            return
        reputation = team.log.reputation(method)
        reports = report_agents(team, method, worth=False, patience=0)
        if reputation.behind:  # what a process that has learned it all says may differ
            with self._changed:
                self._methods.add(method_name)
            return
        swapped = team.swapped(team.log.reader.roster())
        for report in reports:
            # Another process may have other agents, whose warnings are not for this one to clear.
            is_ours = report.name not in swapped and (report.on_team or not team.config.names_agents)
            if is_ours and self._is_wanted:
                book.observe(digest("agent", name, method.name, report.name), _troubles(name, report), since)

    def _send(self, book: AlertBook) -> float:
        """Returns when the next alert is due."""
        while self._is_wanted and (due := book.next_due() or inf) <= time.time():
            if (alert := book.claim()) is None:
                continue
            retry_in = None
            try:
                self._webhook.post(alert.id, alert.body)
            except CallError as error:
                if alert.age > _GIVE_UP_DAYS * 86400:
                    _log.warning("the webhook has refused an alert for %d days: %s", _GIVE_UP_DAYS, error)
                else:
                    wait = max(FIRST_RETRY_SECONDS * 3 ** min(alert.tries, 9), error.retry_after or 0)
                    retry_in = min(wait, _LONGEST_RETRY_SECONDS)
                if not alert.tries:
                    _log.warning("the webhook did not take an alert: %s; it will be tried again", error)
            if self._is_wanted:
                book.settle(alert, retry_in)
            if retry_in:  # the others would fare no better, and questions may have raised more
                return time.time() + retry_in
        return due if self._is_wanted else inf


def _troubles(team: str, report: AgentReport) -> dict[str, str]:
    # An outage hides this vaguer warning, which must not look new when the agent recovers.
    bodies = {"silent": ""} if report.outage else {}
    for each in map(AgentWarning, report.warnings):
        bodies[each.key] = messages.of_warning(team, report.method, report.name, each.key, each)
    return {digest(team, report.name, kind): body for kind, body in bodies.items()}


@atexit.register
def _close_all() -> None:
    """For a program that ends without closing its team."""
    watchers = list(_watchers)
    for watcher in watchers:
        watcher.wind_down()
    for watcher in watchers:
        watcher.close()
