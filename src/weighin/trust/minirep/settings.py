"""MiniRep's numbers, and a switch for each part."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # The paper's.
    k: int = 7
    prior: float = 12.0  # observations' worth of middling quality that every agent starts with
    fall: float = 0.30
    rise: float = 0.08

    # Ours.
    verifier_share: float = 0.3  # of quality; the rest is support
    floor: float = 0.3  # the share of its weight that the worst proposal keeps
    sharpness: float = 2.0  # the power that history is raised to
    risk_decay: float = 0.9
    likeness_rate: float = 0.2
    alike: float = 0.85  # the running share of equal answers from which two agents count as one
    largest_bloc: float = 0.49

    # Each can be turned off, to see what it adds.
    support: bool = True
    verifier: bool = True
    risk: bool = True
    history: bool = True
    declared_groups: bool = True
    similar_groups: bool = True
