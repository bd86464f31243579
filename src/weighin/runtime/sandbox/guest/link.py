"""Calls between the judge and the candidate. Data is copied; any other object stays where it is."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from .wire import decode, encode, receive, send

# Operators are passed on only between two of the other side's objects: it never sees an expected value.
_BINARY = ("eq", "lt", "le", "add", "sub", "mul", "truediv")
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (getattr, setattr, iter, next, len, bool, str, repr)},
    **{name: getattr(operator, name) for name in ("call", "getitem", "setitem", *_BINARY)},
    "instancecheck": lambda kind, value: isinstance(value, kind),
}


class Broken(BaseException):
    """The other side has died, or talks nonsense."""


class Remote:
    """Stands for an object on the other side."""

    def __init__(self, link: "Link", number: int) -> None:
        vars(self).update(_link=link, _number=number)


def _forward(name: str) -> Callable[..., Any]:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if name in _BINARY and not isinstance(args[0], Remote):
            return NotImplemented
        return self._link.ask(name, self, *args, **kwargs)

    return method


for _name in OPERATIONS:
    setattr(Remote, f"__{_name}__", _forward(_name))


class Link:
    """One end of a pair of pipes. The other end can do only `operations` here."""

    def __init__(self, incoming: int, outgoing: int, operations: Mapping[str, Callable[..., Any]]) -> None:
        self._incoming, self._outgoing, self._operations = incoming, outgoing, operations
        self._lent: dict[int, Any] = {}
        self._borrowed: dict[int, Remote] = {}
        self.broken = False

    def ask(self, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        """Do something on the other side: return its result, or raise its exception."""
        request = ["ask", operation, encode(args, self._lend), encode(kwargs, self._lend)]
        try:
            send(self._outgoing, request)
            outcome, *parts = self.serve()
            value, changed = (decode(part, self._borrow) for part in parts)
            for position, content in changed.items():
                _overwrite(args[position], content)
            error = None if outcome == "returned" else _revive(*value)
        except Exception:
            self.broken = True
            raise Broken from None
        if error is not None:
            raise error
        return value

    def serve(self) -> Any:
        """Answer requests until a message comes that is not one."""
        while (message := receive(self._incoming))[0] == "ask":
            _, operation, sent, keywords = message
            args, kwargs = decode(sent, self._borrow), decode(keywords, self._borrow)
            try:
                result = encode(self._operations[operation](*args, **kwargs), self._lend)
                changed = {
                    position: arg
                    for position, arg in enumerate(args)
                    if isinstance(arg, list | dict | set) and encode(arg, self._lend) != sent[1][position]
                }
                reply = ["returned", result, encode(changed, self._lend)]
            except Exception as error:
                reply = ["raised", encode((type(error), str(error))), encode({})]
            send(self._outgoing, reply)
        return message

    def _lend(self, value: Any) -> Any:
        if isinstance(value, Remote):
            return ["yours", vars(value)["_number"]]
        self._lent[id(value)] = value
        return ["mine", id(value)]

    def _borrow(self, data: Any) -> Any:
        owner, number = data
        return (
            self._lent[number]
            if owner == "yours"
            else self._borrowed.setdefault(number, Remote(self, number))
        )


def _revive(kind: type[Exception], message: str) -> Exception:
    # Some exceptions' constructors want more than a message.
    error = kind.__new__(kind)
    error.args = (message,)
    return error


def _overwrite(original: Any, content: Any) -> None:
    """Repeat here a change that the other side made to an argument in place."""
    original.clear()
    (original.extend if isinstance(original, list) else original.update)(content)
