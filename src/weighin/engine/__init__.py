"""The one pipeline: select, propose, gather evidence, decide."""
