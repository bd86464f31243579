"""The presets, and the trust rules, selectors and steps that they are made of."""

from weighin.methods.presets import (
    PRESETS,
    Method,
    find_method,
    method_names,
    settings_of,
    variant,
    with_settings,
)

__all__ = [
    "PRESETS",
    "Method",
    "find_method",
    "method_names",
    "settings_of",
    "variant",
    "with_settings",
]
