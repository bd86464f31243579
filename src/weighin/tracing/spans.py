"""A span for each question, and one under it for each call."""

import os
import time
from dataclasses import dataclass
from importlib.metadata import version
from math import inf
from types import TracebackType
from typing import Literal, Self

from opentelemetry import context, propagate, trace
from opentelemetry.context import Context
from opentelemetry.trace import SpanKind, StatusCode

from weighin.core import Message, Reply, Request, Usage
from weighin.core.record import Record
from weighin.engine.question import Question
from weighin.engine.tracer import NO_SPAN, OnText, Span, Tracer, request_headers
from weighin.providers import Member
from weighin.tracing import attributes
from weighin.tracing.export import own_provider
from weighin.tracing.messages import input_messages, output_messages


class OpenTelemetryTracer(Tracer):
    """It uses the application's tracer provider if there is one, and otherwise exports by itself."""

    def __init__(self, team: str, with_text: bool) -> None:
        self._team = team
        self._with_text = with_text
        has_none = isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)
        self._own_provider = own_provider() if has_none else None
        self._tracer = trace.get_tracer("weighin", version("weighin"), self._own_provider)

    def question(self, question: Question, method: str) -> Span:
        task = question.task
        known = {
            "gen_ai.operation.name": "invoke_workflow",
            "gen_ai.agent.name": self._team,
            "weighin.method": method,
            "weighin.format": task.format,
            "weighin.domain": task.domain,
        }
        opened = self._open(f"invoke_workflow {self._team}", known, self._outer_context())
        if opened.with_text:
            asked = task.messages or [Message.user(task.prompt)]
            opened.span.set_attribute("gen_ai.input.messages", input_messages(asked))
            if question.user:
                opened.span.set_attribute("user.id", question.user)
        return opened

    def sequel(self, work: Literal["audit", "explain"], record: Record, parent: Span = NO_SPAN) -> Span:
        outer = trace.set_span_in_context(parent.span) if isinstance(parent, _Open) else self._outer_context()
        known = {"weighin.ref": record.ref, "weighin.method": record.method}
        return self._open(f"{work} {self._team}", known, outer)

    def call(self, member: Member, request: Request, deadline: float) -> Span:
        sent = member.as_sent(request)
        known = attributes.of_member(member) | attributes.of_request(sent)
        name = f"{known['gen_ai.operation.name']} {known.get('gen_ai.request.model', member.name)}"
        opened = self._open(
            name, known, None, SpanKind.CLIENT if member.backend.is_remote else SpanKind.INTERNAL
        )
        opened.deadline = deadline
        if opened.with_text:
            opened.span.set_attribute("gen_ai.input.messages", input_messages(sent.messages))
        return opened

    def flush(self) -> None:
        if self._own_provider:
            self._own_provider.force_flush()

    def _open(
        self,
        name: str,
        known: attributes.Attributes,
        outer: Context | None,
        kind: SpanKind = SpanKind.INTERNAL,
    ) -> "_Open":
        span = self._tracer.start_span(name, outer, kind, known | {"weighin.team": self._team})
        return _Open(span, self._with_text and span.is_recording())

    def _outer_context(self) -> Context | None:
        """The trace that a request or a parent process names, unless the caller is inside a span."""
        if trace.get_current_span().get_span_context().is_valid:
            return None
        if (headers := request_headers.get()) is not None:
            return propagate.extract(
                {key.decode("latin-1"): value.decode("latin-1") for key, value in headers}
            )
        if self._own_provider:
            names = [name for name in ("TRACEPARENT", "TRACESTATE") if name in os.environ]
            return propagate.extract({name.lower(): os.environ[name] for name in names})
        return None


@dataclass
class _Open(Span):
    span: trace.Span
    with_text: bool
    deadline: float = inf

    def __enter__(self) -> Self:
        self._token = context.attach(trace.set_span_in_context(self.span))
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is not None:
            self._fail(attributes.error_type(error, time.monotonic() >= self.deadline))
        self.span.end()
        context.detach(self._token)

    def timing(self, on_text: OnText) -> OnText:
        if on_text is None:
            return None
        self.span.set_attribute("gen_ai.request.stream", True)
        started, is_first = time.monotonic(), True

        def relay(text: str) -> object:
            nonlocal is_first
            if is_first:
                is_first = False
                self.span.set_attribute("gen_ai.response.time_to_first_chunk", time.monotonic() - started)
            return on_text(text)

        return relay

    def billed(self, usage: Usage) -> None:
        self.span.set_attributes(attributes.of_usage(usage))

    def replied(self, reply: Reply) -> None:
        self.span.set_attribute("gen_ai.response.finish_reasons", [attributes.finish_reason(reply)])
        if self.with_text:
            self.span.set_attribute("gen_ai.output.messages", output_messages(reply))

    def decided(self, record: Record) -> None:
        self.span.set_attributes(attributes.of_decision(record))
        if record.round.nobody_replied:
            self._fail("nobody_replied")
        if self.with_text and record.answer.accepted:
            calls = record.speaker.tool_calls if record.speaker else ()
            answer = Reply(record.answer.text or "", tool_calls=calls)
            self.span.set_attribute("gen_ai.output.messages", output_messages(answer))

    def _fail(self, error_type: str) -> None:
        self.span.set_attribute("error.type", error_type)
        self.span.set_status(StatusCode.ERROR)
