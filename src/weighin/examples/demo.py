"""Three small local models do sums, and the team learns whom to trust: `python examples/demo.py [SEED]`.

The sums are drawn by lot, so none was picked for its result. The team hears each truth only after it answers.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from weighin import Decision, Team

QUESTIONS = 40


def sums(seed: int) -> Iterator[tuple[str, str]]:
    """Additions, which small models can often do, and multiplications, which they often cannot."""
    lot = Random(seed)
    for _ in range(QUESTIONS):
        first, second = (lot.randrange(2, 10 ** lot.choice((1, 2, 3))) for _ in range(2))
        sign, truth = lot.choice((("+", first + second), ("*", first * second)))
        yield f"{first} {sign} {second}", str(truth)


def show(*cells: object, verdict: str) -> None:
    print(*(f"{'-' if cell is None else cell!s:>10.10}" for cell in cells), f" {verdict}", flush=True)


def summarise(answered: Sequence[tuple[Decision, str]]) -> None:
    given = [decision.answer == truth for decision, truth in answered if decision.answer is not None]
    held = [each.suggestion["answer"] == truth for each, truth in answered if each.suggestion]
    print(f"\nThe team gave {len(given)} answers, of which {sum(given)} were right.")
    print(f"It held back {len(held)}, of which {sum(held)} would have been right.")
    right = Counter(vote.name for each, truth in answered for vote in each.agents if vote.answer == truth)
    for vote in answered[-1][0].agents:
        share = f"{right[vote.name]} of {len(answered)}"
        print(f"{vote.name} alone got {share} right, and ends with a reputation of {vote.reputation:.2f}.")


def main(seed: int) -> None:
    answered: list[tuple[Decision, str]] = []
    with Team.from_config(Path(__file__).with_name("demo.toml")) as team:
        for question, truth in sums(seed):
            decision = team.ask(f"What is {question}?", format="math")
            team.feedback(decision.id, truth=truth)
            if not answered:
                names = [vote.name for vote in decision.agents]
                show("Question", *names, "Team", "Confidence", verdict=f"  Trust in {', '.join(names)}")
            answered.append((decision, truth))
            best = decision.suggestion or decision.to_dict()
            outcome = (
                "held back" if decision.answer is None else "right" if decision.answer == truth else "WRONG"
            )
            trust = " ".join(f"{vote.reputation:.2f}" for vote in decision.agents)
            answers = [vote.answer for vote in decision.agents]
            show(
                question,
                *answers,
                best["answer"],
                f"{best['confidence']:.2f}",
                verdict=f"{outcome:9}  {trust}",
            )
    summarise(answered)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
