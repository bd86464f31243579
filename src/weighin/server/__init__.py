"""The APIs and the dashboard. `weighin serve` starts them."""
