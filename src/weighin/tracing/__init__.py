"""OpenTelemetry spans, by its GenAI conventions. Only a team that has `tracing` on imports this."""

from weighin.tracing.spans import OpenTelemetryTracer

__all__ = ["OpenTelemetryTracer"]
