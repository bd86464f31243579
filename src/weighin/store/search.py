"""The full-text index of decisions, in each database's own way. It is given its words by `words`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from sqlalchemy import ColumnElement, Connection, cast, column, exists, select, table, text

from weighin.core import StoreError
from weighin.store.tables import decisions
from weighin.store.words import LONGEST_PHRASE, Phrase

if TYPE_CHECKING:
    from weighin.store.database import Transaction

Entries: TypeAlias = Mapping[int, str]

_index = table("search_index", column("rowid"), column("seq"), column("words"))
# A tsvector holds 1 MB, 16,383 positions, and 255 of them for any one word.
_LONGEST_PASSAGE = 3000
_MOST_REPEATS = 255


class SearchIndex(Protocol):
    def add(self, transaction: "Transaction", seq: int, words: list[str]) -> None: ...

    def has(self, phrase: Phrase) -> ColumnElement[bool]:
        """A condition on a row of `decisions`."""

    def entries(self, connection: Connection, chosen: Sequence[int]) -> Entries:
        """What `remove` must know of those decisions. It may take seconds, so no writer waits for it."""
        return {}

    def remove(self, transaction: "Transaction", chosen: Sequence[int], entries: Entries) -> None:
        """Only once for each decision."""

    def compact(self, transaction: "Transaction") -> None:
        """Until then, a removed word may only be marked so."""
        return


def index_of(connection: Connection, label: str) -> SearchIndex:
    if connection.dialect.name != "sqlite":
        return _TsVectors()
    if not connection.scalar(text("SELECT 1 FROM sqlite_master WHERE name = 'search_terms'")):
        return _PlainTable()
    if not has_fts5(connection):
        raise StoreError(
            f"store {label} has a full-text index, and this Python's SQLite was built without FTS5;"
            " open it with a Python whose SQLite has FTS5, such as python.org's"
        )
    return _Fts5()


def has_fts5(connection: Connection) -> bool:
    return "fts5" in connection.scalars(text("PRAGMA module_list")).all()


class _Fts5(SearchIndex):
    """It keeps no copy of the text."""

    _ADD = text("INSERT INTO search_index (rowid, words) VALUES (:seq, :words)")
    _REMOVE = text("INSERT INTO search_index (search_index, rowid, words) VALUES ('delete', :seq, :words)")

    def add(self, transaction: "Transaction", seq: int, words: list[str]) -> None:
        transaction.run(self._ADD, seq=seq, words=" ".join(words))

    def has(self, phrase: Phrase) -> ColumnElement[bool]:
        query = f'"{" ".join(phrase.words)}"' + "*" * phrase.is_open
        return decisions.c.seq.in_(select(_index.c.rowid).where(_index.c.words.match(query)))

    def entries(self, connection: Connection, chosen: Sequence[int]) -> Entries:
        """It must be told the words to delete. Read from itself, they are right whatever wrote them."""
        query = "SELECT doc, group_concat(DISTINCT term) FROM search_terms WHERE doc IN ({}) GROUP BY doc"
        return (
            dict(connection.exec_driver_sql(query.format(",".join(map(str, chosen)))).all()) if chosen else {}
        )

    def remove(self, transaction: "Transaction", chosen: Sequence[int], entries: Entries) -> None:
        for seq in filter(entries.__contains__, chosen):
            transaction.run(self._REMOVE, seq=seq, words=entries[seq])

    def compact(self, transaction: "Transaction") -> None:
        transaction.connection.exec_driver_sql("INSERT INTO search_index (search_index) VALUES ('optimize')")


class _PlainTable(SearchIndex):
    """For a SQLite without FTS5. It finds the same, by reading every row."""

    _ADD = text("INSERT INTO search_index (seq, words) VALUES (:seq, :words)")

    def add(self, transaction: "Transaction", seq: int, words: list[str]) -> None:
        transaction.run(self._ADD, seq=seq, words=f" {' '.join(words)} ")

    def has(self, phrase: Phrase) -> ColumnElement[bool]:
        sought = f" {' '.join(phrase.words)}" + " " * (not phrase.is_open)
        return exists().where(_index.c.seq == decisions.c.seq, _index.c.words.like(f"%{sought}%"))

    def remove(self, transaction: "Transaction", chosen: Sequence[int], entries: Entries) -> None:
        transaction.connection.execute(_index.delete().where(_index.c.seq.in_(chosen)))


class _TsVectors(_PlainTable):
    """PostgreSQL's, with a row for each passage of a long text."""

    def add(self, transaction: "Transaction", seq: int, words: list[str]) -> None:
        for passage in _passages(words):
            vector = " ".join([f"'{word}':{position}" for position, word in enumerate(passage, 1)])
            transaction.run(self._ADD, seq=seq, words=vector)

    def has(self, phrase: Phrase) -> ColumnElement[bool]:
        from sqlalchemy.dialects.postgresql import TSQUERY

        query = " <-> ".join(f"'{word}'" for word in phrase.words) + ":*" * phrase.is_open
        matches = _index.c.words.bool_op("@@")(cast(query, TSQUERY))
        return exists().where(_index.c.seq == decisions.c.seq, matches)


def _passages(words: list[str]) -> Iterator[list[str]]:
    """Each fits a tsvector. They overlap, so that every phrase lies whole in one."""
    if len(words) <= _LONGEST_PASSAGE and max(Counter(words).values()) <= _MOST_REPEATS:
        yield words
    else:
        middle = (len(words) - LONGEST_PHRASE) // 2
        yield from _passages(words[: middle + LONGEST_PHRASE])
        yield from _passages(words[middle:])
