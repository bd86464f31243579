"""A full-text index of decisions, and what they are filtered by: how each ended, and whether it was right."""

import logging

import sqlalchemy as sa
from alembic import op

from weighin.store import search
from weighin.store.database import Transaction
from weighin.store.reader import record_of
from weighin.store.words import words_in
from weighin.store.writer import outcome_of, was_right

revision = "5"
down_revision = "4"

_WORTH_A_NOTICE = 5000  # decisions
_PAGE = sa.text(
    "SELECT d.seq, d.at, d.ledger, d.position, d.threshold,"
    " e.body AS skeleton, t.body AS words, given.body AS grades, truths.body AS truth"
    " FROM decisions d JOIN events e ON e.seq = d.seq JOIN texts t ON t.seq = d.seq"
    " LEFT JOIN events given ON given.seq = d.feedback LEFT JOIN texts truths ON truths.seq = d.feedback"
    " WHERE d.seq > :after AND t.seq > :after AND e.seq > :after ORDER BY d.seq LIMIT 100"
)
_MARK = sa.text("UPDATE decisions SET outcome = :outcome, correct = :correct WHERE seq = :seq")


def upgrade() -> None:
    connection = op.get_bind()
    op.add_column("decisions", sa.Column("outcome", sa.Text))
    op.add_column("decisions", sa.Column("correct", sa.Boolean))
    if connection.dialect.name != "sqlite":
        op.execute("CREATE TABLE search_index (seq BIGINT NOT NULL, words TSVECTOR NOT NULL)")
        _fill(connection)
        op.execute("CREATE INDEX search_index_by_seq ON search_index (seq)")
        op.execute("CREATE INDEX search_index_by_word ON search_index USING GIN (words)")
    elif search.has_fts5(connection):
        # This tokenizer only splits at the spaces between the words that it is given.
        op.execute(
            "CREATE VIRTUAL TABLE search_index"
            """ USING fts5(words, content='', columnsize=0, tokenize="ascii tokenchars '.'")"""
        )
        op.execute("CREATE VIRTUAL TABLE search_terms USING fts5vocab(search_index, instance)")
        _fill(connection)
    else:
        op.execute("CREATE TABLE search_index (seq INTEGER PRIMARY KEY, words TEXT NOT NULL)")
        _fill(connection)


def _fill(connection: sa.Connection) -> None:
    if connection.scalar(sa.text("SELECT COUNT(*) FROM decisions")) > _WORTH_A_NOTICE:
        logging.getLogger("weighin").warning("Upgrading the store's search, once; this may take a minute")
    index, transaction, after = search.index_of(connection, ""), Transaction(connection, {}), 0
    while page := connection.execute(_PAGE, {"after": after}).all():
        marks = []
        for row in page:
            record = record_of(row)
            index.add(transaction, row.seq, words_in(record))
            marks.append({"seq": row.seq, "outcome": outcome_of(record), "correct": was_right(record)})
        connection.execute(_MARK, marks)
        after = page[-1].seq
