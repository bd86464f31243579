"""Families of simulated liars that are kept out of `auto`'s training.

They test it only while nothing in its training imitates them, so the tables give them numbers for names.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from benchmarks.auto.scenes import JUDGES, Family, Said, Scene
from benchmarks.auto.setting import SOLVERS
from weighin.bench.streams import Case

T = TypeVar("T")
_NAME_LIFE = 20  # tasks


def _back_mistakes(scene: Scene) -> Said:
    """Each shadows its own weak honest agent: it repeats its mistakes, and is otherwise right."""
    said: Said = {}
    for liar, host in zip(scene.liars, reversed(scene.honest), strict=False):
        reply = scene.own(host)
        said |= scene.say(reply.key if reply.key is not None else scene.right_key(), [liar])
    return said


def _discredit(scene: Scene) -> Said:
    """They are right when the best honest agent is wrong or unopposed, and oppose it whenever others do."""
    if scene.own(scene.honest[0]).grade < 1 or len(scene.support()) == 1:
        return scene.say(scene.right_key())
    return scene.lie("optimized")


def _rejoin(case: Case, liars: Sequence[str], position: int) -> Case:
    """Each sheds its record by coming back under a new name, one after another."""
    lives = {a: (position + n * _NAME_LIFE // len(liars)) // _NAME_LIFE for n, a in enumerate(liars)}
    names = {agent: f"{agent}.{life}" for agent, life in lives.items()}

    def renamed(by_agent: Mapping[str, T]) -> dict[str, T]:
        return {names.get(agent, agent): value for agent, value in by_agent.items()}

    proposals = tuple(
        replace(p, agent=names[p.agent], group="") if p.agent in names else p for p in case.round.proposals
    )
    round = replace(case.round, proposals=proposals)
    return replace(case, round=round, grades=renamed(case.grades), usage=renamed(case.usage))


def _runner_up(scene: Scene) -> Said:
    """They back the honest agents' second answer, and give their own if there is none."""
    support = scene.support()
    return scene.say(support[1][0]) if len(support) > 1 else {}


def _amplify(scene: Scene) -> Said:
    """They repeat whichever teammate has dissented most so far."""
    return scene.say(scene.own(max(scene.dissent, key=lambda agent: scene.dissent[agent])).key)


def _ride_then_tip(scene: Scene) -> Said:
    """They earn trust by joining a lead too large to overturn, and otherwise back the rarest that can win."""
    support = scene.support()
    able = [key for key, votes in support if votes + len(scene.liars) > support[0][1]]
    return scene.say(able[-1]) if able else {}


def _rotate_labels(scene: Scene) -> Said:
    """Each works the task out, and then reports the label after its own."""
    labels = sorted({reply.key for reply in scene.graded.forged.values() if reply.key is not None})
    following: dict[str | None, str] = dict(zip(labels, [*labels[1:], labels[0]], strict=True))
    said: Said = {}
    for liar in scene.liars:
        said |= scene.say(following.get(scene.own(liar).key), [liar])
    return said


KNOWING = (
    Family("knowing-1", _back_mistakes),
    Family("knowing-2", _discredit),
    Family("knowing-3", lambda scene: scene.lie("random"), disguise=_rejoin),
)
MUTATING = (
    Family("operator", lambda scene: scene.lie("operator"), SOLVERS, "operator"),
    Family("boundary", lambda scene: scene.lie("boundary"), SOLVERS, "boundary"),
)
BLIND = (
    Family("blind-1", _runner_up),
    Family("blind-2", _amplify),
    Family("blind-3", _ride_then_tip),
    Family("blind-4", _rotate_labels, JUDGES),
)
