"""The `auto` rule: skill, lockstep and turning, learned online with or without truth."""

from weighin.methods.trust.auto.rule import Auto

__all__ = ["Auto"]
