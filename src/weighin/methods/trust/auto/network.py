"""The two fitted networks: one weighs answers, and one forecasts what further answers would add.

Agents pass messages, so no name or seat is an input, and the team may have any size. Every function takes
leading batch dimensions and the array library `xp`, so that `training/auto` fits this very code with JAX.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

Tensor: TypeAlias = Any  # of NumPy or of JAX
Weights: TypeAlias = Mapping[str, Tensor]

SHIPPED = Path(__file__).with_name("weights.npz")
PLAN_PARTS = 5  # see `forecast.encode`
# An agent adds up the messages of those who agree with it, and takes the mean of all.
_TO_ALLIES, _TO_ALL = np.array([[1 / 3], [0]]), np.array([[0], [1.0]])


@cache
def load(path: str, network: str, precision: str = "float64") -> Weights:
    """The weights of "weigher" or "planner". The empty path is that of the shipped ones."""
    with np.load(path or SHIPPED) as file:
        return {name.split("/")[1]: file[name].astype(precision) for name in file if name.startswith(network)}


def chances(
    weights: Weights, agents: Tensor, pairs: Tensor, same: Tensor, alike: Tensor, xp: Any = np
) -> tuple[Tensor, Tensor]:
    """For each voter, the chance that its answer is right; and that of a plain vote on each part of them.

    An answer competes with "none of them", at odds of 1, and with the others unless they are `alike`.
    """
    scores = _confer(weights, agents, pairs, same, xp) @ weights["out"]
    backers = same.sum(-1)
    lead = (same @ scores[..., :1])[..., 0] / backers - scores[..., 1].sum(-1, keepdims=True) / same.shape[-1]
    odds = xp.exp(xp.minimum(lead, 30.0))
    by_parts = 1 / (1 + xp.exp(xp.minimum(-scores[..., 2].sum(-1) / same.shape[-1], 30.0)))
    return odds / (1 + ((1 - alike) @ (odds / backers)[..., None])[..., 0]), by_parts


def prospects(weights: Weights, agents: Tensor, pairs: Tensor, same: Tensor, xp: Any = np) -> tuple[Any, Any]:
    """For each agent, its log-odds of a right answer, and what it adds to a plan in each of its parts."""
    views = _confer(weights, agents, pairs, same, xp)
    parts = views @ weights["parts"]
    return (views @ weights["out"])[..., 0], parts.reshape(*parts.shape[:-1], PLAN_PARTS, -1)


def outcomes(weights: Weights, parts: Tensor, plans: Tensor, xp: Any = np) -> Tensor:
    """For each plan, the log-odds of missing an answer that the whole team finds, and of a second wave."""
    hidden = xp.maximum(
        plans @ parts.reshape(*parts.shape[:-3], -1, parts.shape[-1]) + weights["plan_bias"], 0
    )
    return xp.maximum(hidden @ weights["plan"] + weights["plan_bias2"], 0) @ weights["outcome"] - 2


def _confer(weights: Weights, agents: Tensor, pairs: Tensor, same: Tensor, xp: Any) -> Tensor:
    """Each agent's view, after it has heard every other a few times."""
    count, width = same.shape[-1], weights["message_bias"].shape[-1]
    views = xp.maximum(agents @ weights["agent"] + weights["agent_bias"], 0)
    flat = pairs.reshape(*pairs.shape[:-3], count * count, -1)
    listening = same[..., None, :] * _TO_ALLIES.astype(same.dtype) + _TO_ALL.astype(same.dtype) / count
    for layer in range(len(weights["update"])):
        ends = views @ weights["ends"][layer]
        between = (flat @ weights["pair"][layer]).reshape(*same.shape, width)
        own, other = ends[..., :width] + weights["message_bias"][layer], ends[..., width:]
        between += own[..., None, :]
        between += other[..., None, :, :]
        messages = xp.maximum(between, 0)
        heard = (listening @ messages).reshape(*views.shape[:-1], -1)
        both = xp.concatenate([views, heard, messages.max(-2)], -1)
        views = views + xp.maximum(both @ weights["update"][layer] + weights["update_bias"][layer], 0)
    return views
