"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_REFUSAL = "the log is append-only"


def upgrade() -> None:
    op.create_table(
        "ledgers",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("team", sa.Text, nullable=False),
        sa.Column("method", sa.Text, nullable=False),
        sa.Column("head", sa.BigInteger, nullable=False),
        sa.Index("ledgers_by_name", "team", "method", unique=True),
    )
    op.create_table(
        "log",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("ledger", sa.Integer, sa.ForeignKey("ledgers.id"), nullable=False),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("subject", sa.BigInteger),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("decision_id", sa.Text),
        sa.Column("fingerprint", sa.Text),
        sa.Column("confidence", sa.Double),
        sa.Column("search", sa.Text),
        sa.Column("body", sa.Text, nullable=False),
        sa.Index("log_by_position", "ledger", "position", unique=True),
        sa.Index("log_by_subject", "ledger", "subject"),
        sa.Index("log_by_decision_id", "decision_id"),
        sa.Index("log_by_fingerprint", "ledger", "fingerprint", unique=True),
        sa.Index("log_by_confidence", "confidence", "seq"),
    )
    op.create_table(
        "snapshots",
        sa.Column("ledger", sa.Integer, sa.ForeignKey("ledgers.id"), primary_key=True),
        sa.Column("rule", sa.Text, primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "spending",
        sa.Column("team", sa.Text, primary_key=True),
        sa.Column("spent", sa.Double, nullable=False),
    )
    op.create_table(
        "reservations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("team", sa.Text, nullable=False),
        sa.Column("amount", sa.Double, nullable=False),
        sa.Column("expires", sa.Double, nullable=False),
    )
    op.create_table(
        "receipts",
        sa.Column("fingerprint", sa.Text, primary_key=True),
        sa.Column("request", sa.Text, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    _make_log_append_only()


def _make_log_append_only() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER log_no_{change} BEFORE {change} ON log"
                f" BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            )
    else:
        op.execute(
            "CREATE OR REPLACE FUNCTION weighin_refuse() RETURNS trigger LANGUAGE plpgsql"
            f" AS $$ BEGIN RAISE EXCEPTION '{_REFUSAL}'; END $$"
        )
        op.execute(
            "CREATE TRIGGER log_no_change BEFORE UPDATE OR DELETE ON log EXECUTE FUNCTION weighin_refuse()"
        )
