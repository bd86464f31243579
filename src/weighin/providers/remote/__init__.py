"""Agents that others run, called by the A2A protocol through its SDK, which the `a2a` extra installs."""

from weighin.providers.remote.backend import RemoteAgent

__all__ = ["RemoteAgent"]
