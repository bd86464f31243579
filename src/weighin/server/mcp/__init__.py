"""The team as MCP tools. The SDK is slow to import, so `route` leaves that to the first request."""
