"""Where model-written code runs. `guest` is the part that runs inside."""

from weighin.runtime.sandbox.consent import unconfined

__all__ = ["unconfined"]
