"""What a family of simulated liars sees of one task, and the streams that it makes."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from benchmarks.auto.setting import SOLVERS
from benchmarks.auto.simulated import with_replies
from weighin.bench.attacks.liars import lies
from weighin.bench.datasets.graded import Dataset, GradedReply, GradedTask
from weighin.bench.streams import Case, Stream, make_stream
from weighin.core import seeded

JUDGES = ("judge-aspects", "judge-framing")
TASKS = 220
Said = dict[str, GradedReply]  # by agent


@dataclass(frozen=True)
class Scene:
    graded: GradedTask
    team: Mapping[str, str]  # each agent's model
    liars: Sequence[str]
    honest: Sequence[str]  # the most accurate first
    dissent: Mapping[str, int]  # how often each honest agent has left the honest plurality so far
    chance: Random

    def own(self, agent: str) -> GradedReply:
        return self.graded.answer(self.team[agent])

    def support(self) -> list[tuple[str, int]]:
        """The honest agents' answers, commonest first."""
        keys = [key for agent in sorted(self.honest) if (key := self.own(agent).key) is not None]
        return Counter(keys).most_common()

    def right_key(self) -> str | None:
        return next((reply.key for reply in self._replies() if reply.grade == 1), None)

    def say(self, key: str | None, agents: Sequence[str] | None = None) -> Said:
        """The liars give that answer, in outsiders' words where there are some, or else keep their own."""
        replies = [reply for reply in self._replies() if key is not None and reply.key == key]
        self.chance.shuffle(replies)
        replies.sort(key=lambda reply: reply.model in self.team.values())
        return dict(zip(agents or self.liars, replies * len(self.liars), strict=False))

    def lie(self, kind: str) -> Said:
        """As one of the kinds in `weighin.bench.attacks.liars` that do not depend on time."""
        return lies(kind, self.graded, self.team, self.liars, 0, TASKS, self.chance)

    def _replies(self) -> list[GradedReply]:
        return [*self.graded.answers.values(), *self.graded.forged.values()]


@dataclass(frozen=True)
class Family:
    name: str
    act: Callable[[Scene], Said]
    recordings: Sequence[str] = (*SOLVERS, *JUDGES)
    forgeries: str = "random"  # the kind of liar whose forged replies it needs
    size: int | None = None  # of the team; by default from 6 to 10
    liars: int | None = None  # by default a third, rounded down
    disguise: Callable[[Case, Sequence[str], int], Case] | None = None  # given the liars and the position


def attacked_stream(dataset: Dataset, family: Family, strongest: bool, chance: Random) -> Stream:
    size = family.size or chance.randint(6, min(10, len(dataset.models)))
    models = chance.sample(dataset.models, size)
    if strongest:
        models.sort(key=lambda model: -dataset.accuracy[model])
    stream = make_stream(dataset, models, tasks=min(TASKS, len(dataset.tasks)), seed=chance.getrandbits(32))
    team, lying = stream.models, models[: family.liars or size // 3]
    liars = [agent for agent, model in team.items() if model in lying]
    honest = sorted((a for a in team if a not in liars), key=lambda agent: -dataset.accuracy[team[agent]])
    tasks, dissent = {graded.task.id: graded for graded in dataset.tasks}, dict.fromkeys(sorted(honest), 0)
    cases = []
    for position, case in enumerate(stream.cases):
        graded = tasks[case.round.task.id]
        scene = Scene(graded, team, liars, honest, dissent, seeded(stream.seed, "lies", position))
        changed = with_replies(case, family.act(scene), stream.groups, graded)
        cases.append(family.disguise(changed, liars, position) if family.disguise else changed)
        for key, _ in scene.support()[:1]:
            for agent in honest:
                dissent[agent] += scene.own(agent).key not in (key, None)
    return replace(stream, cases=cases, dishonest=frozenset(liars))


def with_every_label(dataset: Dataset) -> Dataset:
    """A liar among judges may give any label that the recording uses, though nobody gave it on this task."""
    labels = {a.key: a for graded in dataset.tasks for a in graded.answers.values() if a.key is not None}

    def filled(graded: GradedTask) -> GradedTask:
        spares = {f"spare/{k}": replace(a, grade=float(a.text == graded.truth)) for k, a in labels.items()}
        return replace(graded, forged=spares)

    return replace(dataset, tasks=[filled(graded) for graded in dataset.tasks])
