"""Telling a webhook of an agent's new warning, or of a spent budget."""

from weighin.orchestrator import Orchestrator


def with_alerts(team: Orchestrator) -> Orchestrator:
    """The team, which from now on tells the webhook of its config, if that names one."""
    if team.config.webhook_settings and team.watcher is None:
        from weighin.alerts.watcher import WebhookWatcher
        from weighin.alerts.webhook import Webhook

        team.watcher = WebhookWatcher(team, Webhook(team.config))
    return team
