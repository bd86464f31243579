"""What programs do on the same inputs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from weighin.formats.code.examples import Example
from weighin.formats.code.extract import main_name
from weighin.formats.code.inputs import generate
from weighin.formats.code.spec import Spec, parameters
from weighin.formats.code.syntax import Function, fingerprint, statements
from weighin.runtime.sandbox.guest.judge import FAILED, OPAQUE
from weighin.runtime.sandbox.guest.wire import encode
from weighin.runtime.sandbox.launch import run_jobs

# Processor time for one call.
_EXAMPLE_SECONDS = 1.0
_GENERATED_SECONDS = 0.2


@dataclass(frozen=True)
class Behaviour:
    source: str
    outcomes: tuple[str, ...]  # one for each input
    passed: frozenset[int]  # the inputs on which it gave the stated result

    @property
    def shown(self) -> dict[int, str]:
        """The results that can be compared, by input."""
        return {i: outcome for i, outcome in enumerate(self.outcomes) if outcome not in (FAILED, OPAQUE)}

    @property
    def key(self) -> str:
        """Programs that showed nothing of themselves are the same only if their code is."""
        evidence = self.outcomes if self.shown and OPAQUE not in self.outcomes else fingerprint(self.source)
        return blake2b(ascii(evidence).encode(), digest_size=8).hexdigest()


def probes(spec: Spec, sources: Sequence[str]) -> list[Example]:
    """The prompt's examples, then generated inputs. None for a class, or anything else with no signature."""
    function = spec.stub.node if spec.stub else _usual_signature(spec, sources)
    if not isinstance(function, Function) and not spec.examples:
        return []
    signature = parameters(function) if isinstance(function, Function) else []
    generated = generate([example.args for example in spec.examples], signature)
    return [*spec.examples, *map(Example, generated)]


def observe(spec: Spec, sources: Sequence[str], inputs: Sequence[Example]) -> list[Behaviour | None]:
    """Each program's behaviour, or None if it cannot be loaded."""
    calls = [
        [_EXAMPLE_SECONDS if each.expected else _GENERATED_SECONDS, *map(encode, (each.args, *each.expected))]
        for each in inputs
    ]
    return [
        None
        if report is None
        else Behaviour(
            source,
            tuple(outcome for outcome, _ in report),
            frozenset(i for i, (_, passed) in enumerate(report) if passed),
        )
        for source, report in zip(sources, run_each(spec, sources, {"calls": calls}), strict=True)
    ]


def run_each(spec: Spec, sources: Sequence[str], work: Mapping[str, Any]) -> list[Any]:
    """The sandbox's report on each source. Equal code runs once."""
    prints = {source: fingerprint(source) for source in set(sources)}
    distinct = {prints[source]: source for source in sorted(prints)}
    jobs = []
    for source in distinct.values():
        entry = spec.entry or main_name(statements(source))
        jobs.append({"source": source, "entry": entry, **work})
    reports = dict(zip(distinct, run_jobs(jobs), strict=True))
    return [reports[prints[source]] for source in sources]


def _usual_signature(spec: Spec, sources: Sequence[str]) -> Function | None:
    """Among the answers' functions with the commonest number of parameters, the best annotated."""
    functions: list[Function] = []
    for code in map(statements, sorted(sources)):
        entry = spec.entry or main_name(code)
        functions += [
            each.node for each in code if isinstance(each.node, Function) and each.node.name == entry
        ]
    sizes = Counter(len(parameters(function)) for function in functions)

    def merit(function: Function) -> tuple[int, int]:
        args = parameters(function)
        return sizes[len(args)], sum(arg.annotation is not None for arg in args)

    return max(functions, key=merit, default=None)
