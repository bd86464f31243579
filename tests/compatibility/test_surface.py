from pathlib import Path

from tests.compatibility.surface import surface


def test_the_public_surface_is_the_pinned_one():
    pinned, found = set(Path(__file__).with_name("surface.txt").read_text().splitlines()), set(surface())
    assert not pinned - found, "programs depend on these; put them back"
    assert not found - pinned, "these would be public for good; make them private, or pin them"
