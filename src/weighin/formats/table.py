"""The formats by name. Each is imported when it is first used, as a plug-in is."""

from functools import cache
from pkgutil import resolve_name

from weighin.core.errors import InputError, unknown
from weighin.formats.base import Format

_PLUGIN_GROUP = "weighin.formats"

BUILT_IN = {
    "choice": "weighin.formats.choice:ChoiceFormat",
    "code": "weighin.formats.code:CodeFormat",
    "json": "weighin.formats.json:JsonFormat",
    "labels": "weighin.formats.labels:LabelsFormat",
    "literal": "weighin.formats.literal:LiteralFormat",
    "math": "weighin.formats.math:MathFormat",
    "pair": "weighin.formats.pair:PairFormat",
    "score": "weighin.formats.score:ScoreFormat",
    "text": "weighin.formats.text:TextFormat",
}


def format_names() -> list[str]:
    """The built-in formats, then those of installed plug-ins."""
    from importlib.metadata import entry_points

    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=_PLUGIN_GROUP).names)]))


@cache
def find_format(name: str) -> Format:
    found = resolve_name(BUILT_IN[name]) if name in BUILT_IN else _plugin(name)
    format = found() if isinstance(found, type) else found
    if not isinstance(format, Format):
        raise InputError(f"the plug-in for format {name!r} must name a subclass of weighin.plugins.Format")
    return format


def _plugin(name: str) -> object:
    from importlib.metadata import entry_points

    for entry in entry_points(group=_PLUGIN_GROUP, name=name):
        try:
            return entry.load()
        except (ImportError, AttributeError) as error:
            raise InputError(f"cannot load format {name!r} ({error}); reinstall its plug-in") from error
    raise unknown("format", name, format_names())
