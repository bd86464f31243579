"""A search finds the same in FTS5, in PostgreSQL, and in a SQLite that is made to seem without FTS5."""

from contextlib import closing
from pathlib import Path

import pytest

from tests.support.stores import SPLIT
from weighin import StoreError, Team
from weighin.store import search
from weighin.store.database import Database
from weighin.store.reader import Filter

PADDING = "Please read this first. " * 30  # past all that is searched letter for letter
PIXELS = "iVBORw0KGgo/pixelword/AAAA"
TEXTS = {
    "apostrophe": "She doesn\u2019t want O'Brien\u2019s refund",
    "accents": "Crème BRÛLÉE in Tromsø, Straße 5, ΟΔΟΣ, cafe\u0301, \ufb01nal",
    "chinese": "请问北京大学在哪里iPhone手机",
    "japanese": "東京タワーはどこですか",
    "others": "서울에서 กรุงเทพมหานคร नमस्ते दुनिया 🙂",
    "decimal": "a refund of $49.9, or 1,340.00",
    "whole": "a refund of 499, or 49 9 times",
    "operators": "cats AND dogs NEAR(birds) c++ get_weather \0 \ud800 back\\slash",
    "inline": f"![chart](data:image/png;base64,{PIXELS}) and {'z' * 3000}",
}
FOUND = {
    "doesn't": "apostrophe",
    "o\u2019brien's": "apostrophe",
    "\u201cdoesn\u02bct want\u201d": "apostrophe",
    "creme brulee tromso STRASSE οδός café final": "accents",
    "北京 大学在 iphone 手机": "chinese",
    "京北": "",
    "京": "chinese japanese",
    "「ﾀﾜｰ」 どこ": "japanese",
    "とこ": "",
    "서울 เทพ नमस्ते 🙂": "others",
    "49.9": "decimal",
    "1,340.00": "decimal",
    "499": "whole",
    '"49"': "whole",
    "refu": "apostrophe decimal whole",
    '"refu"': "",
    '"a refund of 49': "decimal whole",
    '"refund of" times': "whole",
    '"of refund"': "",
    "times refund": "whole",
    "AND NEAR( c++ get_weather back\\slash": "operators",
    "cats OR refund": "",
    "cats* -dogs ^birds !cats (dogs:*)": "operators",
    "words:cats": "",
    "' & \\": "",
    '"': "",
    "\0": "",
    "pixelword": "",
    "z" * 200: "inline",
    "postroph": "apostrophe",  # within the id
}


@pytest.fixture(params=["sqlite", "postgresql", "sqlite without FTS5"])
def store(request, tmp_path, monkeypatch):
    if "without" in request.param:
        monkeypatch.setattr(search, "has_fts5", lambda _: False)
    is_file = request.param != "postgresql"
    return str(tmp_path / "weighin.db") if is_file else request.getfixturevalue("postgres_url")


def found(team, search="", **filter):
    return " ".join(sorted(each.id for each in team._team.log.reader.page(Filter(search, **filter), 50)))


def test_words_are_found_as_people_type_them(store):
    with Team(store=store, method="majority") as team:
        for id, text in TEXTS.items():
            team.decide(PADDING + text, {"a": "yes"}, id=id)
        assert {typed: found(team, typed) for typed in FOUND} == FOUND


def test_a_phrase_is_found_anywhere_in_a_very_long_text(store):
    unlike = [f"{n:060}" for n in range(20_000)]  # more bytes and more positions than a tsvector holds
    with Team(store=store, method="majority") as team:
        team.decide(" ".join([*unlike, *["the"] * 600, "end", "天" * 150 + "地"]), {"a": "yes"}, id="long")
        phrases = [f'"{" ".join(unlike[n : n + 3])}"' for n in (*range(1280, 1340, 2), 19_997)]
        assert found(team, " ".join([*phrases, '"the the end"', "天" * 150 + "地"])) == "long"
        assert found(team, '"end the"') == ""


def test_forgotten_words_leave_the_index_and_the_file(store):
    with Team(store=store, method="majority") as team:
        for number in range(60):
            word = "harmless" if number % 3 else "qu\u00e9tzal"  # which only the index spells with no accent
            team.decide(f"{PADDING} {word} {number}", SPLIT, id=str(number), user=word)
        assert len(found(team, "quetzal").split()) == team.forget(user="qu\u00e9tzal") == 20
        assert (found(team, "quetzal"), len(found(team, "harmless").split())) == ("", 40)
        if (database := team._team.log.database).is_sqlite:
            assert not any(b"uetzal" in file.read_bytes() for file in Path(store).parent.iterdir())
        else:
            with database.read() as connection:
                assert connection.exec_driver_sql("SELECT COUNT(*) FROM search_index").scalar() == 40
        assert team.forget(before="2999-01-01") == 40
        team.decide(f"{PADDING} harmless", SPLIT, id="new")
        assert found(team, "harmless") == "new"


def test_two_who_forget_at_once_leave_the_index_sound(tmp_path, monkeypatch):
    with Team(store=(store := str(tmp_path / "weighin.db"))) as team, Team(store=store) as rival:
        team.decide(f"{PADDING} quetzal", SPLIT, id="1")
        index = team._team.log.database.search_index
        read = index.entries
        monkeypatch.setattr(index, "entries", lambda *given: (read(*given), rival.forget("1"))[0])
        team.forget("1")
        team.decide(f"{PADDING} quetzal", SPLIT, id="2")
        assert found(team, "quetzal") == "2"


def test_a_status_follows_feedback_and_a_later_runs_threshold(store):
    agents = [lambda _, said=said: said for said in ("red", "red", "blue")]
    for threshold, status in ((0.99, "held_back"), (0.1, "ok")):
        with Team(agents, store=store, method="majority", min_confidence=threshold) as team:
            team.run([{"id": "row", "prompt": "Which?"}])
            assert [each for each in ("held_back", "ok") if found(team, status=each)] == [status]
    with Team(store=store) as team:
        for given, status in (
            ({"truth": "blue"}, "wrong"),
            ({"correct": True}, "right"),
            ({"retract": True}, "unreviewed"),
        ):
            team.feedback("row", **given)
            assert [each for each in ("wrong", "right", "unreviewed") if found(team, status=each)] == [status]


def test_an_index_that_this_sqlite_cannot_keep_is_refused(tmp_path, monkeypatch):
    with closing(Database(path := str(tmp_path / "weighin.db"))):
        monkeypatch.setattr(search, "has_fts5", lambda _: False)
    with pytest.raises(StoreError, match="built without FTS5; open it with"):
        Database(path)
