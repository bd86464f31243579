import pickle
from pathlib import Path

from tests.compatibility.surface import surface
from weighin import Decision, Team, Usage


def test_the_public_surface_is_the_pinned_one():
    pinned, found = set(Path(__file__).with_name("surface.txt").read_text().splitlines()), set(surface())
    assert not pinned - found, "programs depend on these; put them back"
    assert not found - pinned, "these would be public for good; make them private, or pin them"


def test_a_pickle_from_before_a_field_was_added_takes_its_default():
    old = Decision.__new__(Decision)
    old.__setstate__(["7", "42", "It is 42.", "a", 0.9, "ok", (), Usage(), "auto", "math", "general", ()])
    assert (pickle.loads(pickle.dumps(old)).answer, old.to_dict()["ref"], old.suggestion) == ("42", "", None)


def test_an_abstention_can_be_hashed():
    decision = Team().decide("q", {"a": "red", "b": "blue"}, min_confidence=1, metadata={})
    assert decision.suggestion and decision in {decision}
