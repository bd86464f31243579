"""Where `ChatMessage` used to be."""

from weighin.server.chat.completions_request import ChatMessage

__all__ = ["ChatMessage"]
