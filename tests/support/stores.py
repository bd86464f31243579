"""Filling a store, and looking into it."""

from weighin.methods import find_method

SPLIT = {"a": "red", "b": "red", "c": "blue"}


def reputations(team, **which):
    return {report.name: report.reputation for report in team.agents(**which)}


def record_in(team, name):
    return team._team.log.reader.find(name)


def reputation_in(team, method):
    return team._team.log.reputation(find_method(method) if isinstance(method, str) else method)


def states_agree(team, method):
    """Whether what the team goes by is what its log alone teaches."""
    reputation = reputation_in(team, method)
    return reputation.exact().state == reputation.rebuild()
