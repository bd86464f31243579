"""The `auto` rule: running sums of who agreed with whom, read by one fitted network."""

from weighin.methods.trust.auto.rule import Auto

__all__ = ["Auto"]
