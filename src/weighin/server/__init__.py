"""The OpenAI-compatible API and the dashboard. `weighin serve` starts them."""
