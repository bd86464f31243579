"""The behavioural risk model: signs read from a reply, and a small network over them."""
