"""The schema. Change it only together with a new file in `migrations/versions`."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Index, Integer, MetaData, Table, Text

VERSION = "1"

metadata = MetaData()

# One for each team and method. Writers lock its row, so positions follow the order of commits.
ledgers = Table(
    "ledgers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("team", Text, nullable=False),
    Column("method", Text, nullable=False),
    Column("head", BigInteger, nullable=False),  # the position of its latest event
    Index("ledgers_by_name", "team", "method", unique=True),
)

# The truth. Triggers refuse updates and deletes.
log = Table(
    "log",
    metadata,
    Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("ledger", Integer, ForeignKey("ledgers.id"), nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),  # decision, feedback, explanation or relearn
    Column("subject", BigInteger),  # the position of the decision that it is about
    Column("at", Double, nullable=False),  # Unix time
    # Copied from a decision's body, for look-up.
    Column("decision_id", Text),
    Column("fingerprint", Text),  # of a batch's row
    Column("confidence", Double),
    Column("search", Text),
    Column("body", Text, nullable=False),  # JSON; last, so that SQLite scans need not read it
    Index("log_by_position", "ledger", "position", unique=True),
    Index("log_by_subject", "ledger", "subject"),
    Index("log_by_decision_id", "decision_id"),
    Index("log_by_fingerprint", "ledger", "fingerprint", unique=True),
    Index("log_by_confidence", "confidence", "seq"),
)

# A cache of what the log teaches up to a position. Any row may be deleted.
snapshots = Table(
    "snapshots",
    metadata,
    Column("ledger", Integer, ForeignKey("ledgers.id"), primary_key=True),
    Column("rule", Text, primary_key=True),  # a digest of the version and parameters that made it
    Column("position", BigInteger, primary_key=True),
    Column("body", Text, nullable=False),
)

spending = Table(
    "spending",
    metadata,
    Column("team", Text, primary_key=True),
    Column("spent", Double, nullable=False),
)

reservations = Table(
    "reservations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("amount", Double, nullable=False),
    Column("expires", Double, nullable=False),
)

# Replies paid for by rows that are not decided yet.
receipts = Table(
    "receipts",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    Column("request", Text, primary_key=True),  # the agent, and a digest of what it was sent
    Column("body", Text, nullable=False),
)
