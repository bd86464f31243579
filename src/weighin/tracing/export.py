"""Where spans go in a process that has no tracer provider: where the OTEL_* variables say, or nowhere."""

import logging
import os
from functools import cache
from typing import TYPE_CHECKING

from weighin.core import InputError
from weighin.core.agent import is_url

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider


@cache
def own_provider() -> "TracerProvider | None":
    """One for the process, which flushes at exit.

    It is never made the global one. FastAPI and the providers' SDKs would then add spans of their own, and
    those hold text, such as the query of a search.
    """
    if not _is_export_wanted():
        return None
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import SERVICE_NAME, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise InputError(
            "exporting spans needs the tracing extra: in weighin's folder, run pip install '.[tracing]'"
        ) from None
    resource = Resource.create()
    if str(resource.attributes[SERVICE_NAME]).startswith("unknown_service"):
        resource = resource.merge(Resource({SERVICE_NAME: "weighin"}))
    try:
        provider = TracerProvider(resource=resource)
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    except ValueError as error:
        raise InputError(f"cannot export spans: {error}; check the OTEL_* variables") from None
    return provider


def _is_export_wanted() -> bool:
    exporter = os.environ.get("OTEL_TRACES_EXPORTER", "").strip().lower() or "otlp"
    if exporter == "none" or os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return False
    if exporter != "otlp":
        raise InputError(f"OTEL_TRACES_EXPORTER is {exporter!r:.40}; set it to otlp or none")
    variable, endpoint = _otlp_setting("ENDPOINT")
    if not endpoint:  # the exporter would choose an address of its own
        logging.getLogger("weighin").warning("tracing is on, but spans go nowhere; set %s", variable)
        return False
    if not is_url(endpoint):
        raise InputError(f"{variable} must be a URL such as http://localhost:4318")
    variable, protocol = _otlp_setting("PROTOCOL")
    if protocol.strip() not in ("", "http/protobuf"):
        raise InputError(
            f"{variable} is {protocol!r:.40}; set it to http/protobuf,"
            " and the endpoint to the collector's HTTP port, which is usually 4318"
        )
    return True


def _otlp_setting(name: str) -> tuple[str, str]:
    """The variable that counts, and its value."""
    own, shared = f"OTEL_EXPORTER_OTLP_TRACES_{name}", f"OTEL_EXPORTER_OTLP_{name}"
    variable = own if os.environ.get(own) else shared
    return variable, os.environ.get(variable, "")
