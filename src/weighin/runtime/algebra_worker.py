"""The child process that parses with math-verify and evaluates with SymPy. It is run, never imported.

An expression's fingerprint is its value, with each variable set to a number drawn from its name.
"""

import signal
import sys
from dataclasses import replace
from typing import Any

from math_verify import LatexExtractionConfig, parse
from sympy import Eq, Expr, Float, I, Rational
from sympy.core.relational import Relational

from weighin.core import seeded
from weighin.runtime.processes import serve

_CPU_SECONDS = 1.0
_DIGITS = 25
_MAX_BITS = 4000


class _OutOfTime(BaseException):
    """Not an Exception, which the parser would swallow."""


def fingerprint(latex: str) -> str | None:
    config = LatexExtractionConfig(normalization_config=_normalization())
    found = parse(f"${latex}$", [config], fallback_mode="no_fallback", parsing_timeout=None)
    if not found:
        return None
    if isinstance(found[0], Relational):
        return _relation(found[0])
    return _number(_value(found[0])) if isinstance(found[0], Expr) else None


def _normalization() -> Any:
    """Units are already gone, and math-verify would take the variables `m`, `s` or `t` for more."""
    return replace(LatexExtractionConfig().normalization_config, units=False)


def _value(expression: Any, draw: int = 0) -> Any:
    values = {
        symbol: I if symbol.name == "i" else Float(seeded(symbol.name, draw).uniform(1, 2), 2 * _DIGITS)
        for symbol in expression.free_symbols
    }
    return expression.xreplace(values).doit()


def _relation(relation: Any) -> str | None:
    """An equation is the same when scaled, so it is known by the ratio of its values at two points."""
    gap = relation.lhs - relation.rhs
    first, second = _value(gap), _value(gap, draw=1)
    ratio = _number(first / second) if gap.free_symbols else None
    if ratio is None or isinstance(relation, Eq):
        return ratio and f"{ratio}=0"
    sign = relation.rel_op if first > 0 else relation.rel_op.translate(str.maketrans("<>", "><"))
    return f"{ratio}{sign}0"


def _number(value: Any) -> str | None:
    if value.is_Rational:
        return str(value) if max(abs(value.p), value.q).bit_length() <= _MAX_BITS else None
    real, imaginary = value.evalf(2 * _DIGITS).as_real_imag()
    if not all(part.is_Number and part.is_finite for part in (real, imaginary)):
        return None
    noise = (abs(real) + abs(imaginary)) / 10 ** (_DIGITS + 10)
    shown = [_real(part) if abs(part) > noise else "0" for part in (real, imaginary)]
    return shown[0] if shown[1] == "0" else f"{shown[0]}+{shown[1]}i"


def _real(value: Any) -> str:
    if 1e-9 < abs(value) < 1e15:
        simple = Rational(value).limit_denominator(10**9)
        if abs(simple - value) < abs(value) / 10 ** (_DIGITS + 15):
            return str(simple)  # a rational number in disguise
    return f"~{value.evalf(_DIGITS)}"


def _give_up(*_: object) -> None:
    raise _OutOfTime


def _allow(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


def _timed(latex: str) -> str | None:
    try:
        _allow(_CPU_SECONDS)
        answer = fingerprint(latex)
        _allow(0)
    except (Exception, _OutOfTime):  # SymPy raises every kind
        _allow(0)
        return None
    return answer


if __name__ == "__main__":
    if sys.platform != "win32":
        signal.signal(signal.SIGVTALRM, _give_up)
    fingerprint(r"\frac{\sqrt{2}}{2} + x")  # the parser's first use is slow
    serve(_timed)
