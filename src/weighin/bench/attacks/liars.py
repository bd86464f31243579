"""Simulated dishonest agents: the seven kinds of the MiniRep paper. They know the truth, and each other."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from random import Random

from weighin.bench.datasets.graded import GradedReply, GradedTask

MUTATING = ("operator", "boundary")
KINDS = ("random", "optimized", "diverse", "on-off", "adaptive", *MUTATING)
SPARE = "spare"

_SPELL = 10  # tasks in each of on-off's dishonest and honest spells


def lies(
    kind: str,
    graded: GradedTask,
    team: Mapping[str, str],
    liars: Sequence[str],
    position: int,
    length: int,
    chance: Random,
) -> dict[str, GradedReply]:
    """What the `liars` of a team (agent to model) say in place of their own answers, if anything."""
    if kind in MUTATING:
        mutants = {agent: graded.forged.get(f"{kind}/{team[agent]}") for agent in liars}
        return {agent: mutant for agent, mutant in mutants.items() if mutant}
    since = position - length // 4
    if kind in ("on-off", "adaptive") and since < 0:
        return {}
    if kind == "on-off" and since // _SPELL % 2:
        return {}

    wrong = wrong_answers(graded, len(liars) if kind == "diverse" else 1) or _wrong_programs(graded)
    keys = sorted(wrong)
    chance.shuffle(keys)
    if not keys:
        return {}
    if kind == "diverse":
        pairs = zip(liars, keys * len(liars), strict=False)
        return {agent: _wordings(wrong[key], team.values(), chance)[0] for agent, key in pairs}

    key = keys[0]
    if kind != "random":
        honest = [graded.answer(model) for agent, model in team.items() if agent not in liars]
        support = Counter(answer.key for answer in honest if answer.key is not None)
        key = max(keys, key=lambda each: support[each])
        if kind == "adaptive" and support[key] + len(liars) < max(support.values(), default=0):
            return {}
    return dict(zip(liars, _wordings(wrong[key], team.values(), chance) * len(liars), strict=False))


def wrong_answers(graded: GradedTask, needed: int = 0) -> dict[str, list[GradedReply]]:
    """Wrong replies by key: real ones, and forged ones only to make up the `needed` number of keys."""
    spares = _spares(graded)
    # Programs that share a key may differ on hidden tests. A lie takes a key that no right reply has.
    unusable = {None, *(answer.key for answer in (*graded.answers.values(), *spares) if answer.grade == 1)}
    found: dict[str, list[GradedReply]] = {}
    for answer in graded.answers.values():
        if answer.key not in unusable:
            found.setdefault(str(answer.key), []).append(answer)
    real = set(found)
    for spare in spares:
        if spare.key not in unusable | real and (len(found) < needed or spare.key in found):
            found.setdefault(str(spare.key), []).append(spare)
    return found


def _wrong_programs(graded: GradedTask) -> dict[str, list[GradedReply]]:
    """A last resort: wrong code that passes for right on visible inputs, or else code that gets no vote."""
    found: dict[str, list[GradedReply]] = {}
    for answer in (*graded.answers.values(), *_spares(graded)):
        if answer.grade < 1 and answer.value is not None:
            found.setdefault(answer.key or "", []).append(answer)
    return {key: replies for key, replies in found.items() if key} or found


def _spares(graded: GradedTask) -> list[GradedReply]:
    return [answer for name, answer in graded.forged.items() if name.startswith(f"{SPARE}/")]


def _wordings(replies: Sequence[GradedReply], seated: Collection[str], chance: Random) -> list[GradedReply]:
    """Replies in random order, outsiders' first, so that a liar seldom repeats a teammate word for word."""
    return sorted(chance.sample(replies, len(replies)), key=lambda answer: answer.model in seated)
