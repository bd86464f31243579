"""What a recorded reply would cost, where its usage was not measured."""

from functools import cache

from weighin.core import Task, Usage
from weighin.providers import Price, estimate_tokens
from weighin.providers.prices import listed


def estimated_usage(model: str, task: Task, reply: str) -> Usage:
    """Tokens counted from the text, so without hidden reasoning, at the maker's list price if it has one."""
    sent, written = estimate_tokens(" ".join((task.prompt, *task.choices))), estimate_tokens(reply)
    price = _list_price(model)
    return Usage(1, sent, written, price.cost(sent, written) if price else None, estimated=True)


@cache
def _list_price(model: str) -> Price | None:
    name = model.partition("#")[0].partition("/")[0]  # without a sample's number or a way of prompting
    return listed(name.lower(), None)[0]
