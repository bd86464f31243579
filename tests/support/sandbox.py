"""For tests that run code."""

import pytest

from weighin.core import InputError
from weighin.runtime.sandbox.launch import require_sandbox


def _problem():
    try:
        require_sandbox()
    except InputError as error:
        return str(error)
    return ""


needs_sandbox = pytest.mark.skipif(bool(_problem()), reason=_problem())

DOUBLE = '''def double(n: int) -> int:
    """Twice n.
    >>> double(2)
    4
    >>> double(0)
    0
    """
'''
