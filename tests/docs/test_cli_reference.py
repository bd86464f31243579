from pathlib import Path

from tests.docs.cli_reference import reference


def test_the_reference_is_what_the_commands_say():
    page = Path(__file__).parents[2] / "docs" / "cli-reference.md"
    assert page.read_text(encoding="utf-8") == reference(), "run `make docs`"
