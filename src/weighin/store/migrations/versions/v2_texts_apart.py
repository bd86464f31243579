"""Text moves out of the log, so that it can be erased. Decisions get refs, and rows can be claimed.

Events are written by today's encoders, whose fields are only ever added to.
"""

import json
import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from alembic import op

from weighin.core import Proposal, Rating, Round, Task, Usage
from weighin.core.record import Feedback, Record, TeamAnswer, new_ref
from weighin.store.claims import unplaced_fingerprint
from weighin.store.payloads import (
    digest,
    encode_decision,
    encode_feedback,
    split_round,
    to_json,
    with_tuples,
)

revision = "2"
down_revision = "1"

_PAGE = 500
_WORTH_A_NOTICE = 5000  # events
_SAME_TRANSACTION = 0.05  # seconds
_REFUSAL = "the log is append-only"
# Schema 1 said these things only in notes.
_CUT_OFF = "cut off at its token limit"
_UNREADABLE = "no answer could be read from its reply"
_KEPT = "kept its last answer: "
_TRUTH_NOT_USED = "truth not used: "

_Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    connection = op.get_bind()
    tables = _create_tables()
    for name, kind in (("team", sa.Text), ("about", sa.Text), ("user_digest", sa.Text), ("at", sa.Double)):
        op.add_column("receipts", sa.Column(name, kind))
    connection.execute(sa.text("UPDATE receipts SET at = :now"), {"now": time.time()})
    _Copier(connection, *tables).copy_log()
    # Whoever held these cannot go on with this store, and may have been billed.
    op.execute(
        "UPDATE spending SET spent = spent"
        " + COALESCE((SELECT SUM(amount) FROM reservations WHERE reservations.team = spending.team), 0)"
    )
    op.drop_table("reservations")
    op.drop_table("log")
    if connection.dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER events_no_{change} BEFORE {change} ON events"
                f" BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            )
    else:
        op.execute("SELECT setval(pg_get_serial_sequence('events', 'seq'), MAX(seq)) FROM events")
        op.execute(
            "CREATE TRIGGER events_no_change BEFORE UPDATE OR DELETE ON events"
            " EXECUTE FUNCTION weighin_refuse()"
        )


def _create_tables() -> tuple[sa.Table, sa.Table, sa.Table]:
    def required(kind: Any, *names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, nullable=False) for name in names]

    def optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind) for name in names]

    def key(kind: Any, *names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, primary_key=True, autoincrement=False) for name in names]

    op.drop_table("snapshots")
    op.create_table(
        "snapshots",
        sa.Column("ledger", sa.Integer, sa.ForeignKey("ledgers.id"), primary_key=True),
        *key(sa.Text, "rule"),
        *key(sa.BigInteger, "position", "known"),
        *required(sa.BigInteger, "size"),
        *required(sa.Text, "body"),
    )
    op.create_table(
        "roster", *key(sa.Text, "team", "agent"), *required(sa.Text, "model"), *optional(sa.Text, "previous")
    )
    op.create_table(
        "allowances",
        *key(sa.Text, "owner"),
        *required(sa.Text, "team"),
        *required(sa.Double, "spent", "held", "expires"),
    )
    op.create_table(
        "claims", *key(sa.Text, "fingerprint"), *required(sa.Text, "owner"), *required(sa.Double, "expires")
    )
    events = op.create_table(
        "events",
        sa.Column("seq", _Serial, primary_key=True),
        sa.Column("ledger", sa.Integer, sa.ForeignKey("ledgers.id"), nullable=False),
        *required(sa.BigInteger, "position"),
        *required(sa.Text, "kind"),
        *optional(sa.BigInteger, "subject"),
        *required(sa.Double, "at"),
        *required(sa.Text, "body"),
        sa.Index("events_by_position", "ledger", "position", "subject", unique=True),
        sa.Index("events_by_subject", "ledger", "subject"),
    )
    texts = op.create_table(
        "texts", *key(_Serial, "seq"), *optional(sa.Text, "cells"), *required(sa.Text, "body")
    )
    decisions = op.create_table(
        "decisions",
        *key(_Serial, "seq"),
        *required(sa.Text, "team"),
        *required(sa.Integer, "ledger"),
        *required(sa.BigInteger, "position"),
        *required(sa.Text, "ref", "id"),
        *required(sa.Double, "at"),
        *required(sa.Text, "domain"),
        *required(sa.Double, "confidence"),
        *optional(sa.Double, "doubt"),
        *optional(sa.BigInteger, "feedback"),
        *required(sa.Boolean, "listed", "forgotten", "failed"),
        *optional(sa.BigInteger, "successor"),
        *optional(sa.Text, "user_digest", "fingerprint", "content", "batch"),
        *optional(sa.BigInteger, "input", "line"),
        *optional(sa.Text, "search"),
        sa.Index("decisions_by_ref", "ref", unique=True),
        sa.Index("decisions_by_id", "id"),
        sa.Index("decisions_by_fingerprint", "fingerprint", unique=True),
        sa.Index("decisions_by_age", "team", "listed", "seq", "ledger"),
        sa.Index("decisions_by_doubt", "team", "doubt", "seq", "ledger"),
    )
    return events, texts, decisions


class _Copier:
    def __init__(
        self, connection: sa.Connection, events: sa.Table, texts: sa.Table, decisions: sa.Table
    ) -> None:
        self._execute = connection.execute
        self._events, self._texts, self._decisions = events, texts, decisions
        self._teams: dict[int, str] = dict(self._execute(sa.text("SELECT id, team FROM ledgers")).all())
        self._receipts = set(connection.scalars(sa.text("SELECT fingerprint FROM receipts")))
        self._failures: dict[str, int] = {}  # tries that no later one has superseded
        self._changes: dict[tuple[str, ...], dict[int, dict[str, Any]]] = {}  # by columns, then decision
        self._subjects: dict[tuple[int, int], tuple[int, float, Round]] = {}  # by ledger and position
        self._unwritten: dict[sa.Table, list[dict[str, Any]]] = {events: [], texts: [], decisions: []}

    def copy_log(self) -> None:
        if self._execute(sa.text("SELECT COUNT(*) FROM log")).scalar_one() > _WORTH_A_NOTICE:
            logging.getLogger("weighin").warning("Upgrading the store, once; this may take a few minutes")
        for row in self._log():
            if row.kind == "decision":
                self._copy_decision(row)
            elif row.kind == "feedback":
                self._copy_feedback(row)
            elif row.kind == "explanation":
                data = json.loads(row.body)
                self._append(row, "{}", to_json(data | {"round": split_round(_round(data["round"]))}))
            else:  # "relearn" asked for what now always happens, and only keeps its position
                self._append(row, row.body, None)
        for unplaced, seq in self._failures.items():
            self._update(seq, fingerprint=unplaced)
        self._flush()

    def _log(self) -> Iterator[Any]:
        query, after = sa.text(f"SELECT * FROM log WHERE seq > :after ORDER BY seq LIMIT {_PAGE}"), 0
        while page := self._execute(query, {"after": after}).all():
            self._look_up_subjects(page)
            yield from page
            self._flush()
            after = page[-1].seq

    def _look_up_subjects(self, page: Sequence[Any]) -> None:
        """The decisions on earlier pages that this one has feedback on."""
        wanted = {(row.ledger, row.subject) for row in page if row.kind == "feedback"}
        wanted -= {(row.ledger, row.position) for row in page}
        query = sa.text(
            "SELECT position, seq, at, body FROM log WHERE ledger = :ledger AND position IN :among"
        )
        query, self._subjects = query.bindparams(sa.bindparam("among", expanding=True)), {}
        for ledger in {ledger for ledger, _ in wanted}:
            among = [position for its, position in wanted if its == ledger]
            for position, seq, at, body in self._execute(query, {"ledger": ledger, "among": among}):
                self._subjects[ledger, position] = seq, at, _round(json.loads(body)["round"])

    def _copy_decision(self, row: Any) -> None:
        record = _record(json.loads(row.body), row.position)
        round, team = record.round, self._teams[row.ledger]
        self._append(row, *encode_decision(record))
        self._subjects[row.ledger, row.position] = row.seq, row.at, round
        unplaced = unplaced_fingerprint(row.ledger, round.task)
        may_be_row = row.fingerprint is None and not round.task.messages  # a chat never is
        failed = may_be_row and bool(round.proposals) and round.nobody_replied
        if (failed or row.fingerprint) and (failure := self._failures.pop(unplaced, None)):
            self._update(failure, successor=row.seq, listed=False, doubt=None)
        if failed:
            self._failures[unplaced] = row.seq
        found = {name: getattr(row, name) for name in ("seq", "ledger", "position", "at", "confidence")}
        self._unwritten[self._decisions].append(
            found
            | {"team": team, "ref": record.ref, "id": record.id, "domain": round.task.domain}
            | {"doubt": row.confidence, "listed": True, "forgotten": False, "failed": failed}
            | {"fingerprint": row.fingerprint, "search": row.search}
        )
        if self._receipts and round.rounds:
            self._label_receipts(row, record, team)

    def _copy_feedback(self, row: Any) -> None:
        seq, at, round = self._subjects[row.ledger, row.subject]
        with_row = row.position == row.subject + 1 and row.at - at < _SAME_TRANSACTION
        feedback = Feedback(**json.loads(row.body), given_by="row" if with_row else "unknown")
        self._append(row, *encode_feedback(feedback, round))
        self._update(seq, feedback=row.seq, doubt=None)

    def _label_receipts(self, row: Any, record: Record, team: str) -> None:
        """Those of an explanation that did not finish, so that they are forgotten with its decision."""
        query = sa.text("UPDATE receipts SET team = :team, about = :ref, at = :at WHERE fingerprint = :name")
        for by in ("introspec", "exact"):
            for proposal in record.round.proposals:
                if (
                    name := digest("explanation", row.ledger, row.position, by, proposal.agent)
                ) in self._receipts:
                    self._execute(query, {"team": team, "ref": record.ref, "at": row.at, "name": name})

    def _append(self, row: Any, skeleton: str, words: str | None) -> None:
        event = {name: getattr(row, name) for name in ("seq", "ledger", "position", "kind", "subject", "at")}
        self._unwritten[self._events].append(event | {"body": skeleton})
        if words is not None:
            self._unwritten[self._texts].append({"seq": row.seq, "body": words})

    def _update(self, seq: int, **values: Any) -> None:
        self._changes.setdefault(tuple(values), {})[seq] = values | {"decision": seq}

    def _flush(self) -> None:
        for table, rows in self._unwritten.items():
            if rows:
                self._execute(table.insert(), rows)
                rows.clear()
        update = self._decisions.update().filter_by(seq=sa.bindparam("decision"))
        while self._changes:
            self._execute(update, list(self._changes.popitem()[1].values()))


def _record(data: Mapping[str, Any], position: int) -> Record:
    decision, round = data["decision"], _round(data["round"])
    by_name = {proposal.agent: proposal for proposal in round.proposals}
    votes = {vote["name"]: vote for vote in decision["agents"]}
    own_notes = {
        each["agent"]: bool(each.get("error")) + len(each.get("notes", ()))
        for each in data["round"]["layers"][-1]
    }
    answer = TeamAnswer(
        weights={name: vote["weight"] for name, vote in votes.items()},
        reasons={name: vote["notes"][own_notes[name] :] for name, vote in votes.items()},
        notes=tuple(decision["notes"][len(round.notes) :]),
    )
    if speaker := by_name.get(decision["agent"]):
        key = speaker.key if speaker.answer == decision["answer"] else None
        backers = (name for name, p in by_name.items() if p.key == speaker.key and p is not speaker)
        said = {
            "value": decision["answer"],
            "text": speaker.text,
            "key": key,
            "sources": (speaker.agent, *backers),
        }
        answer = replace(answer, **said, confidence=decision["confidence"], accepted=True)
    problem = None
    if round.notes and round.notes[-1].startswith(_TRUTH_NOT_USED):
        problem, round = round.notes[-1].removeprefix(_TRUTH_NOT_USED), replace(round, notes=round.notes[:-1])
    usage = {name: Usage(**vote["usage"]) for name, vote in votes.items() if vote["usage"]["calls"]}
    return Record(
        ref=new_ref(),
        id=decision["id"],
        method=decision["method"],
        round=round,
        answer=answer,
        usage=usage | _unlisted(Usage(**decision["usage"]), sum(usage.values(), Usage())),
        openings={name: each for name, each in usage.items() if each.calls == 1},
        seen=position - 1,
        truth_problem=problem,
        reputations={name: vote["reputation"] for name, vote in votes.items()},
    )


def _unlisted(total: Usage, listed: Usage) -> dict[str, Usage]:
    """What showed only in the total: a verifier with no vote, and the rounding of a sum in another order."""
    if total == listed:
        return {}
    counts = {
        n: getattr(total, n) - getattr(listed, n)
        for n in ("calls", "input_tokens", "output_tokens", "cached_tokens")
    }
    cost = None if total.cost is None or listed.cost is None else total.cost - listed.cost
    return {"": Usage(**counts, cost=cost, estimated=total.estimated)}


def _round(data: Mapping[str, Any]) -> Round:
    *earlier, last = (tuple(map(_proposal, layer)) for layer in data["layers"])
    return Round(
        Task(**with_tuples(dict(data["task"]), "choices", "messages")),
        last,
        data["seed"],
        tuple(earlier),
        tuple(Rating(*rating) for rating in data["ratings"]),
        data["closeness"],
        data["signals"],
        tuple(data["notes"]),
        data.get("rounds", 0),
        data.get("debate", "always"),
    )


def _proposal(data: Mapping[str, Any]) -> Proposal:
    notes = data.get("notes", ())
    typed = {
        "truncated": _CUT_OFF in notes,
        "unreadable": _UNREADABLE in notes,
        "kept": next((note for note in notes if note.startswith(_KEPT)), None),
    }
    return Proposal(**with_tuples({**data, **typed}, "notes", "tool_calls"))
