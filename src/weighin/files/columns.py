"""Which of a file's columns means what."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from itertools import product
from string import ascii_lowercase
from typing import Any

from weighin.core import InputError

# For each field, tiers of names. The first tier that a file uses wins; two names of one tier are ambiguous.
NAMES: dict[str, tuple[tuple[str, ...], ...]] = {
    "id": (("id",), ("task_id", "question_id", "item_id", "unique_id", "uid", "idx"), ("task", "item")),
    "prompt": (("prompt",), ("question", "input", "inputs", "query", "problem", "instruction"), ("text",)),
    "format": (("format",),),
    "choices": (
        ("choices",),
        ("options",),
        ("alternatives", "answer_choices", "answer_options", "possible_answers"),
    ),
    "messages": (("messages",),),
    "images": (("images",),),
    "scale": (("scale",),),
    "candidates": (("candidates",),),
    "vote_on": (("vote_on",),),
    "swapped": (("swapped",),),
    "schema": (("schema",),),
    "domain": (("domain",),),
    "truth": (
        ("truth",),
        (
            "gold",
            "ground_truth",
            "gold_label",
            "true_label",
            "correct_answer",
            "expected",
            "expected_answer",
            "target",
        ),
    ),
    "answers": (("answers",),),
    "ratings": (("ratings",),),
    "worker": (("worker",), ("agent",), ("annotator", "rater", "model", "worker_id")),
    "label": (("label",), ("answer", "response", "reply", "output")),
    "group": (("group",),),
}
_KNOWN = {name for tiers in NAMES.values() for tier in tiers for name in tier}
SPREADSHEET_ERRORS = (
    "#DIV/0!",
    "#N/A",
    "#NAME?",
    "#NULL!",
    "#NUM!",
    "#REF!",
    "#VALUE!",
    "#SPILL!",
    "#CALC!",
    "#ERROR!",
)
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}\"'\n]+)\}")
_REMARK = re.compile(
    r"(?:\w+_)?(?:comment|note|remark|timestamp|date|url)s?(?:_\d+)?|(?:created|updated)(?:_at|_by)?"
    r"|(?:reason|rationale|justification|explanation|description)s?|title|language|file(?:_?name)?"
)
_LIST_SEPARATORS = "\n|;,"


def plain(name: str) -> str:
    """A column's name without regard to letter case and spacing."""
    return "_".join(name.casefold().replace("-", " ").split())


def count_known(names: Sequence[str], also: Sequence[str] = ()) -> int:
    return len({plain(name) for name in names} & (_KNOWN | {plain(name) for name in also}))


def find_column(columns: Sequence[str], field: str) -> str | None:
    for tier in NAMES[field]:
        found = [column for column in columns if plain(re.sub(r" \(column \d+\)$", "", column)) in tier]
        if len(found) > 1:
            fix = (
                'combine or choose with --prompt "{column}"'
                if field == "prompt"
                else f"name only one of them {field}"
            )
            raise InputError(f"columns {found[0]!r} and {found[1]!r} could both be the {field}; {fix}")
        if found:
            return found[0]
    return None


def named_column(columns: Sequence[str], name: str) -> str:
    """The column that the user named."""
    found = [name] if name in columns else [column for column in columns if plain(column) == plain(name)]
    if not found:
        raise InputError(f"there is no column {name!r}; use one of: {listed(columns)}")
    return found[0]


def lettered_columns(columns: Sequence[str]) -> list[str]:
    """Columns A, B, C, ... that hold a question's options."""
    by_letter = {plain(column).removeprefix("option_").removeprefix("choice_"): column for column in columns}
    found = []
    for letter in ascii_lowercase:
        if letter not in by_letter:
            break
        found.append(by_letter[letter])
    return found if len(found) > 2 else []


def candidate_columns(columns: Sequence[str]) -> list[str]:
    """The two columns that hold a pair, such as response_a and response_b."""
    by_name = {plain(column): column for column in columns}
    stems = ("candidate_", "response_", "output_", "answer_", "completion_", "")
    for stem, ends in product(stems, ("ab", "12")):
        if all(stem + end in by_name for end in ends):
            return [by_name[stem + end] for end in ends]
    return []


def is_remark(column: str) -> bool:
    """Whether its name says that it is about the row, and is nobody's answer."""
    return _REMARK.fullmatch(plain(column)) is not None


def listed(columns: Sequence[str]) -> str:
    return ", ".join(column[:40] for column in columns[:20]) or "(none)"


def placeholders(template: str) -> list[str]:
    return [match[1] for match in _PLACEHOLDER.finditer(template) if match[1]]


def fill(template: str, columns: Mapping[str, str], cells: Mapping[str, Any]) -> str:
    """The template with each {column} replaced, in one pass, so that braces in a cell stay text."""

    def value(match: re.Match[str]) -> str:
        return as_text(cells[columns[match[1]]]) if match[1] else match[0][0]

    return _PLACEHOLDER.sub(value, template)


def as_given(cell: Any, typed: bool) -> dict[str, Any]:
    """An agent's cell, as an entry of `answers`. In a table, a formula that failed is no answer."""
    failed = not typed and cell in SPREADSHEET_ERRORS
    return {"text": "", "error": f"its cell holds the error {cell}"} if failed else {"text": cell}


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def as_list(cell: str) -> Any:
    """A list written in one cell: as JSON or Python, or separated by lines, bars, semicolons or commas."""
    if cell.startswith(("[", '{"')):
        try:
            return as_json(cell, "choices")
        except InputError:
            try:
                return ast.literal_eval(cell[:100_000])
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                pass
    separator = next((each for each in _LIST_SEPARATORS if each in cell), "\n")
    if separator == "," and ", " in cell and re.search(r"\d,\d", cell):
        separator = ", "  # "1,000, 2,000"
    return [part.strip() for part in cell.split(separator) if part.strip()]


def as_json(cell: str, field: str) -> Any:
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        raise InputError(f"{field} is not valid JSON; fix that cell") from None
