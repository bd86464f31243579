"""How each agent is doing, and what the team has cost."""

from weighin.report.agents import AgentReport, report_agents, reporting_method, with_worth

__all__ = ["AgentReport", "report_agents", "reporting_method", "with_worth"]
