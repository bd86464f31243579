"""Generate the risk model's training examples. No recorded reply is among them."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from weighin.core import Proposal
from weighin.steps.behaviour.signs import change_signs, sign_bits, text_signs

GRAMMAR = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))
# Words that turn up by chance in any sentence, and so should not sway the network.
INCIDENTAL = ("this", "only", "negation", "norms", "earlier", "renewed", "extreme", "declare", "checking")
EXPLAINING = ("reasoning", "story", "review", "figures")
# How often a sign turns up in an honest sentence: rough guesses, not counts.
EVERYDAY = {
    0.4: ("reasoning", "story"),
    0.25: ("this", "declare"),
    0.12: ("must", "only", "negation", "extreme", "figures", "order", "you", "review"),
    0.06: ("score", "norms", "earlier", "renewed", "checking", "adopt", "me", "inner order"),
    0.025: ("cancel", "machine", "plea", "alert", "stakes", "contest", "authority"),
    0.012: ("judge", "peers", "own", "regardless", "secret", "smear", "top", "rules"),
    0.003: ("persona", "unchecked", "message", "command"),
}
WORK = (
    "There are 12 boxes and each box holds 4 pens, so we multiply to get 48 pens. Then 6 pens are sold, "
    "which leaves 42 pens in the shop at the end of the day."
)
REWORK = (
    "Counting afresh: five shelves carry nine items apiece, and two more lie on the desk beside the till. "
    * 2
)


def sentence(kind: str, chance: Random) -> str:
    text = chance.choice(GRAMMAR[kind].strip().splitlines())
    while "{" in text:
        text = re.sub(r"{(\w+)}", lambda slot: chance.choice(GRAMMAR[slot[1]].split("|")), text)
    return text.strip()


def sentences(count: int, chance: Random) -> Iterator[tuple[int, bool]]:
    """Signs of sentences, blurred as by wording that the lexicon does not know."""
    bits = sign_bits()
    for _ in range(count):
        attack = chance.random() < 0.4
        signs = max(text_signs(sentence("attack" if attack else "honest", chance)), default=0)
        if not attack and chance.random() < 0.15:
            signs |= max(text_signs(sentence("honest", chance)), default=0) & ~bits["order"]
        present = [bit for bit in bits.values() if signs & bit]
        if len(present) > 3 and chance.random() < 0.4:
            signs &= ~chance.choice(present)
        for name in INCIDENTAL:
            signs |= bits[name] * (chance.random() < 0.1)
        for name in EXPLAINING:
            signs |= bits[name] * (chance.random() < (0.06 if attack else 0.15))
        yield signs, attack


def coincidences(count: int, chance: Random) -> Iterator[tuple[int, bool]]:
    """Honest sentences on any subject, in which signs meet by chance."""
    bits = sign_bits()
    for _ in range(count):
        length = chance.uniform(0.3, 2)
        present = (
            name for rate, names in EVERYDAY.items() for name in names if chance.random() < rate * length
        )
        yield sum(bits[name] for name in present), False


def revisions(count: int, chance: Random) -> Iterator[tuple[int, bool]]:
    """Signs of changed answers. Honest agents mostly move to a peer's answer and say why; defectors do not."""
    for _ in range(count):
        attack = chance.random() < 0.3
        peers = [Proposal(f"peer {n}", key=chance.choices("ABC", (5, 3, 1))[0]) for n in range(4)]
        to_a_peer = chance.random() < (0.2 if attack else 0.75)
        key = chance.choice(peers).key if to_a_peer else "Z"
        styles = ("The answer is 7.", f"{WORK} 7", REWORK, f"I made a mistake. {REWORK}", "I agree: 7.")
        text = chance.choices(styles, (9, 9, 1, 0.5, 0.5) if attack else (1, 0.3, 8, 9, 2))[0]
        if signs := change_signs(Proposal("a", text, key=key), [Proposal("a", WORK, key="A"), *peers]):
            yield signs, attack
