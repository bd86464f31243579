"""The schema. Change it only together with a new file in `migrations/versions`.

The full-text index differs by database, and is in `search`.
"""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, MetaData, Table, Text

VERSION = "7"

metadata = MetaData()
_Serial = BigInteger().with_variant(Integer, "sqlite")

# One for each team and method.
ledgers = Table(
    "ledgers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("team", Text, nullable=False),
    Column("method", Text, nullable=False),
    Column("head", BigInteger, nullable=False),  # the position of its latest event
    Index("ledgers_by_name", "team", "method", unique=True),
)

# The log's skeleton: who agreed with whom, and what it cost. Triggers refuse updates and deletes.
events = Table(
    "events",
    metadata,
    Column("seq", _Serial, primary_key=True),
    Column("ledger", Integer, ForeignKey("ledgers.id"), nullable=False),
    Column("position", BigInteger, nullable=False),
    Column(
        "kind", Text, nullable=False
    ),  # decision, aside, feedback, withdrawal, explanation, rename, erasure
    Column("subject", BigInteger),  # the position of the decision that it is about; 0 is all before it
    Column("at", Double, nullable=False),  # Unix time
    Column("body", Text, nullable=False),  # JSON; last, so that SQLite scans need not read it
    Index("events_by_position", "ledger", "position", "subject", unique=True),
    Index("events_by_subject", "ledger", "subject"),
)

# All that users and models wrote, by event. Forgetting deletes rows here.
texts = Table(
    "texts",
    metadata,
    Column("seq", _Serial, primary_key=True, autoincrement=False),
    Column("cells", Text),  # the user's own columns
    Column("body", Text, nullable=False),
)

# How decisions are found, and where each stands now.
decisions = Table(
    "decisions",
    metadata,
    Column("seq", _Serial, primary_key=True, autoincrement=False),
    Column("team", Text, nullable=False),
    Column("ledger", Integer, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("ref", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("domain", Text, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("doubt", Double),  # the confidence again, while it is listed and waits for feedback
    Column("feedback", BigInteger),  # the event that holds the latest
    Column("listed", Boolean, nullable=False),  # neither superseded nor forgotten
    Column("forgotten", Boolean, nullable=False),
    Column("failed", Boolean, nullable=False),  # no agent replied, or it was withdrawn; it is asked again
    Column("successor", BigInteger),  # the decision that took the place of a failed one
    Column("user_digest", Text),  # several, if several users sent the same row
    # See `Place`.
    Column("fingerprint", Text),
    Column("content", Text),
    Column("batch", Text),
    Column("input", BigInteger),
    Column("line", BigInteger),
    Column("search", Text),  # the start of its texts, in which a search also finds parts of words
    Column("threshold", Double),  # the `min_confidence` of a later run, which holds in place of its own
    Column("set_aside", Boolean),  # a later run went back to an earlier decision of this row
    Column("outcome", Text),  # ok, degraded, held_back or failed
    Column("correct", Boolean),  # whether its answer, given or held back, was wholly right
    Index("decisions_by_content", "content"),
    Index("decisions_by_ref", "ref", unique=True),
    Index("decisions_by_id", "id"),
    Index("decisions_by_fingerprint", "fingerprint", unique=True),
    Index("decisions_by_age", "team", "listed", "seq", "ledger"),
    Index("decisions_by_doubt", "team", "doubt", "seq", "ledger"),
)

# The latest audit of each batch. See `audits.Audit`.
audits = Table(
    "audits",
    metadata,
    Column("id", Text, primary_key=True),  # a digest of the team and the batch
    Column("team", Text, nullable=False),
    Column("body", Text, nullable=False),
)

# The rows that an audit is about.
audit_rows = Table(
    "audit_rows",
    metadata,
    Column("seq", _Serial, primary_key=True, autoincrement=False),
    Column("audit", Text, primary_key=True),
    Column("lot", BigInteger, nullable=False),  # its place in the random order; a sample is the first so many
    Column("confidence", Double),  # null if the team has no answer
    Column("answer", Text),  # as it was decided again; forgetting deletes the row
    Index("audit_rows_by_lot", "audit", "lot"),
)

# A cache of what the log teaches. Any row may be deleted.
snapshots = Table(
    "snapshots",
    metadata,
    Column("ledger", Integer, ForeignKey("ledgers.id"), primary_key=True),
    Column("rule", Text, primary_key=True),  # a digest of the code and parameters that made it
    Column("position", BigInteger, primary_key=True),  # it has learned the decisions up to here,
    Column("known", BigInteger, primary_key=True),  # with the feedback on them up to here
    Column("size", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
)

# The model behind each agent's name.
roster = Table(
    "roster",
    metadata,
    Column("team", Text, primary_key=True),
    Column("agent", Text, primary_key=True),
    Column("model", Text, nullable=False),
    Column("previous", Text),
)

# All that was paid, with or without a budget. See `bills.Bill`.
bills = Table(
    "bills",
    metadata,
    Column("team", Text, primary_key=True),
    Column("method", Text, primary_key=True),
    Column("domain", Text, primary_key=True),
    Column("purpose", Text, primary_key=True),
    Column("cost", Double, nullable=False),
    Column("unpriced", BigInteger, nullable=False),
)

spending = Table(
    "spending",
    metadata,
    Column("team", Text, primary_key=True),
    Column("spent", Double, nullable=False),  # by processes that have no allowance any more
)

# Each process's part of a total budget.
allowances = Table(
    "allowances",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("spent", Double, nullable=False),
    Column("held", Double, nullable=False),
    Column("expires", Double, nullable=False),
)

# Each trouble that a webhook is told of, while it stands and for a little after. See `alerts.AlertBook`.
alerts = Table(
    "alerts",
    metadata,
    Column("webhook", Text, primary_key=True),  # a digest of its address
    Column("scope", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("stands", Boolean, nullable=False),
    Column("changed", Double, nullable=False),  # when it last began or cleared
    Column("id", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("raised", Double, nullable=False),
    Column("due", Double),  # null when there is nothing to send
    Column(
        "is_held", Boolean, nullable=False
    ),  # it came back soon, and is dropped if it clears before it is due
    Column("tries", Integer, nullable=False),
)

# Rows that some run is asking, and decisions that some reviewer has open.
claims = Table(
    "claims",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("expires", Double, nullable=False),
)

# Replies paid for by a row or an explanation that is not finished.
receipts = Table(
    "receipts",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    Column("request", Text, primary_key=True),  # the agent, and a digest of what it was sent
    Column("body", Text, nullable=False),
    # For forgetting.
    Column("team", Text),
    Column("about", Text),  # the row's id, or the ref of the decision that is being explained
    Column("user_digest", Text),
    Column("at", Double),
)

# See `keys.Key`. A row is never deleted, so a server that has had a key is never open again.
api_keys = Table(
    "api_keys",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("server", Text, nullable=False),
    Column("team", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("budget", Double),
    Column("created", Double, nullable=False),
    Column("revoked", Double),
)

# Those that a server has served beside its own. See `teams.py`.
teams = Table(
    "teams",
    metadata,
    Column("name", Text, primary_key=True),
    Column("has_config", Boolean, nullable=False),
)

# The owner's sign-ins that were ended before their time.
sign_outs = Table(
    "sign_outs",
    metadata,
    Column("digest", Text, primary_key=True),  # of the cookie
    Column("expires", Double, nullable=False),
)

# Who is signed in to the dashboard with a stored key.
sign_ins = Table(
    "sign_ins",
    metadata,
    Column("digest", Text, primary_key=True),  # of the cookie
    Column("api_key", Text),  # its digest
    Column("expires", Double, nullable=False),
)
