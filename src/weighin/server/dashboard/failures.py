"""Why a call failed and what to do next, for someone who is waiting at the Ask page."""

from dataclasses import dataclass
from typing import NamedTuple

from weighin.core import Proposal


class Diagnosis(NamedTuple):
    cause: str
    next_step: str


@dataclass
class Attempt:
    """What the events of a call tell of it."""

    patience: float
    is_resting: bool
    timed_out: bool = False


class Budgets(NamedTuple):
    total: float | None
    per_question: float | None
    of_key: float | None = None


_KEY = Diagnosis(
    "The provider did not accept the key",
    "Check the key that the agent's api_key_env names, and that it may use this model."
    " Then restart the server.",
)
_BY_STATUS = {
    401: _KEY,
    402: Diagnosis("The provider's account is out of credit", "Add credit to the account, and ask again."),
    403: _KEY,
    404: Diagnosis(
        "The provider does not know the model",
        "Check the agent's model and base_url in the config. The model may have been retired.",
    ),
    429: Diagnosis(
        "The provider's rate limit or quota was reached",
        "Ask again in a minute. If it goes on, raise the limit or add credit at the provider.",
    ),
}


def diagnose(failed: Proposal, call: Attempt, budgets: Budgets) -> Diagnosis:
    if failed.refusal is not None:
        return Diagnosis("The model or its content filter declined", "Reword the question.")
    if failed.late:
        return Diagnosis("The question's deadline passed", "Ask again, or raise deadline in the config.")
    if failed.excused:  # or it cannot see an image, but this page sends none
        return _on_budget(budgets)
    if failed.status is not None:
        return _on_status(failed.status)
    if call.is_resting:
        return Diagnosis(
            "Not called, after several failures in a row",
            "It is tried again after a rest. If it keeps failing, run weighin doctor on the server.",
        )
    if call.timed_out:
        return Diagnosis(
            f"No reply within {call.patience:g} s",
            "Ask again. If the model needs longer, raise timeout in the config.",
        )
    return Diagnosis(
        "No usable reply came", "Run weighin doctor on the server. It tries each agent and names the fix."
    )


def _on_budget(budgets: Budgets) -> Diagnosis:
    if budgets.of_key is not None:
        is_alone = budgets.total is None and budgets.per_question is None
        cause = "This key's budget is spent" if is_alone else "A budget cannot pay for the call"
        return Diagnosis(cause, "Ask whoever runs the server to raise the budget that is named below.")
    if budgets.per_question is None:
        cause, setting = "The team's budget is spent", "budget"
    elif budgets.total is None:
        cause, setting = "The budget for one question is too small", "budget_per_question"
    else:
        cause, setting = "A budget cannot pay for the call", "the budget that is named below"
    return Diagnosis(
        cause, f"Raise {setting} in the config and restart the server, or ask whoever runs it to."
    )


def _on_status(status: int) -> Diagnosis:
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    if status >= 500 or status == 408:
        return Diagnosis(
            "The provider is failing", "The fault is the provider's. Ask again in a few minutes."
        )
    return Diagnosis(
        "The provider rejected the request",
        "Change what its message names, in the question or in the agent's settings.",
    )
