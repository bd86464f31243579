"""Supervised fitting of the two networks, with JAX."""

from collections.abc import Callable
from itertools import count

import jax
import jax.numpy as jnp
import numpy as np
import optax

from training.auto.examples import Examples
from weighin.methods.trust.auto import network

_VIEW, _MESSAGE, _PLAN = 48, 16, 32  # widths
_BATCH = 256
_DECAY = 0.35  # strong, or the network learns single streams by heart
Loss = Callable[..., jax.Array]


def fit_weigher(examples: Examples, passes: float, seed: int = 0) -> network.Weights:
    def loss(weights: network.Weights, agents, pairs, same, alike, right, parts_right) -> jax.Array:
        chances, by_parts = network.chances(weights, agents, pairs, same, alike, jnp)
        whole = (_surprise(chances, right) / same.sum(-1)).sum(-1)  # each answer once, however many gave it
        return (whole + (parts_right >= 0) * _surprise(by_parts, parts_right)).mean()

    return _fit(examples, loss, {"out": (_VIEW, 3)}, 3, passes, seed)


def fit_planner(examples: Examples, passes: float, seed: int = 0) -> network.Weights:
    def loss(weights: network.Weights, agents, pairs, same, skills, plans, outcomes) -> jax.Array:
        skill, parts = network.prospects(weights, agents, pairs, same, jnp)
        errors = optax.sigmoid_binary_cross_entropy(network.outcomes(weights, parts, plans, jnp), outcomes)
        skill_error = optax.sigmoid_binary_cross_entropy(skill, skills).mean()
        return 4 * errors[..., 0].mean() + 0.3 * errors[..., 1].mean() + 0.5 * skill_error

    head = {"out": (_VIEW, 1), "parts": (_VIEW, network.PLAN_PARTS * _PLAN), "plan": (_PLAN, _PLAN)}
    head |= {"plan_bias": (_PLAN,), "plan_bias2": (_PLAN,), "outcome": (_PLAN, 2)}
    return _fit(examples, loss, head, 2, passes, seed)


def _surprise(chances: jax.Array, right: jax.Array) -> jax.Array:
    return -right * jnp.log(chances + 1e-7) - (1 - right) * jnp.log(1.00001 - chances)


def _fit(
    examples: Examples, loss: Loss, head: dict, layers: int, passes: float, seed: int
) -> network.Weights:
    rng = np.random.default_rng(seed)
    examples = {size: fields for size, fields in examples.items() if len(fields[0]) >= _BATCH}
    (agent_mean, agent_map), (pair_mean, pair_map) = (_whitening(examples, field) for field in (0, 1))

    def for_raw_inputs(weights: network.Weights) -> network.Weights:
        """The weights are fitted to whitened inputs, and the whitening is folded into them."""
        agent, pair = agent_map @ weights["agent"], pair_map @ weights["pair"]
        biases = {
            "agent_bias": weights["agent_bias"] - agent_mean @ agent,
            "message_bias": weights["message_bias"] - pair_mean @ pair,
        }
        return {**weights, "agent": agent, "pair": pair, **biases}

    shapes = head | {
        "agent": (len(agent_mean), _VIEW),
        "agent_bias": (_VIEW,),
        "pair": (layers, len(pair_mean), _MESSAGE),
        "ends": (layers, _VIEW, 2 * _MESSAGE),
        "message_bias": (layers, _MESSAGE),
        "update": (layers, _VIEW + 3 * _MESSAGE, _VIEW),
        "update_bias": (layers, _VIEW),
    }
    weights = {name: _initial(name, shape, rng) for name, shape in shapes.items()}
    batches = [(size, n) for size, fields in examples.items() for n in range(len(fields[0]) // _BATCH)]
    steps = int(passes * len(batches))
    schedule = optax.warmup_cosine_decay_schedule(0, 4e-3, steps // 30 + 1, steps + 2, 2e-5)
    optimiser = optax.chain(
        optax.clip_by_global_norm(1.0), optax.adamw(schedule, b2=0.99, weight_decay=_DECAY)
    )

    @jax.jit
    def gradient(weights, batch):
        fields = [field.astype("float32") for field in batch]
        return jax.value_and_grad(lambda each: loss(for_raw_inputs(each), *fields))(weights)

    @jax.jit
    def descend(weights, memory, slopes):
        changes, memory = optimiser.update(slopes, memory, weights)
        return optax.apply_updates(weights, changes), memory

    memory = optimiser.init(weights)
    for number in count():
        orders = {size: rng.permutation(len(fields[0])) for size, fields in examples.items()}
        losses = []
        for place in rng.permutation(len(batches))[: steps - number * len(batches)]:
            size, n = batches[place]
            rows = orders[size][n * _BATCH : (n + 1) * _BATCH]
            batch = [field[rows] for field in examples[size]]
            value, slopes = gradient(weights, batch)
            weights, memory = descend(weights, memory, slopes)
            losses.append(value)
        print(f"pass {number + 1}: loss {np.mean(losses):.4f}", flush=True)
        if (number + 1) * len(batches) >= steps:
            break
    return {name: np.asarray(each) for name, each in for_raw_inputs(weights).items()}


def _initial(name: str, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    if "bias" in name:
        return np.zeros(shape, np.float32)
    scale = 0.1 if name in ("out", "outcome") else 0.5 if name in ("update", "ends", "parts") else 1.0
    return rng.normal(0, scale / np.sqrt(shape[-2]), shape).astype(np.float32)


def _whitening(examples: Examples, field: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean of some inputs, and a matrix that removes most of their correlation. Sums rise together."""
    rows = np.concatenate([f[field][::40].reshape(-1, f[field].shape[-1]) for f in examples.values()])
    rows = rows.astype(float)
    spread = np.maximum(rows.std(0), 0.15)
    variances, axes = np.linalg.eigh(np.cov(rows / spread, rowvar=False))
    matrix = (axes / np.sqrt(variances + 0.05)) @ axes.T / spread[:, None]
    return rows.mean(0).astype(np.float32), matrix.astype(np.float32)
