"""Running totals of what each team has paid, begun from what its log holds."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"

_PAGE = sa.text(
    "SELECT events.seq, ledgers.team, ledgers.method, events.kind, events.body, texts.body, decisions.domain"
    " FROM events JOIN ledgers ON ledgers.id = events.ledger"
    " LEFT JOIN texts ON events.kind = 'explanation' AND texts.seq = events.seq"
    " LEFT JOIN decisions ON decisions.seq = ("
    "  SELECT about.seq FROM events AS about WHERE events.kind = 'explanation'"
    "  AND about.ledger = events.ledger AND about.position = events.subject)"
    " WHERE events.seq > :after AND events.kind IN ('decision', 'aside', 'explanation')"
    " ORDER BY events.seq LIMIT 2000"
)


def upgrade() -> None:
    names = ("team", "method", "domain", "purpose")
    bills = op.create_table(
        "bills",
        *(sa.Column(name, sa.Text, primary_key=True) for name in names),
        sa.Column("cost", sa.Double, nullable=False),
        sa.Column("unpriced", sa.BigInteger, nullable=False),
    )
    totals: dict[tuple[str, ...], dict[str, Any]] = defaultdict(lambda: {"cost": 0.0, "unpriced": 0})
    for key, calls, cost in _payments(op.get_bind()):
        if cost is None:
            totals[key]["unpriced"] += calls
        elif cost:
            totals[key]["cost"] += cost
    op.bulk_insert(bills, [dict(zip(names, key, strict=True)) | total for key, total in totals.items()])


def _payments(connection: sa.Connection) -> Iterator[tuple[tuple[str, ...], int, float | None]]:
    """An explanation that was forgotten took its cost with it."""
    after = 0
    while rows := connection.execute(_PAGE, {"after": after}).all():
        after = rows[-1].seq
        for _, team, method, kind, skeleton, words, domain in rows:
            if kind != "explanation":
                data = json.loads(skeleton)
                asked = {proposal["agent"] for proposal in data["layers"][-1]}
                for agent, (calls, _, _, cost, *_) in data["usage"].items():
                    purpose = "asides" if kind == "aside" else "answers" if agent in asked else "roles"
                    yield (team, method, data["domain"], purpose), calls, cost
            elif words:
                usage = json.loads(words)["usage"]
                yield (team, method, domain, "explanations"), usage["calls"], usage["cost"]
