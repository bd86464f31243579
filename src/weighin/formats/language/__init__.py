"""Replies in many languages. They are glossed into the few English words that the readers look for."""

from weighin.formats.language.tongues import Language, language_named, language_of, question_headings

__all__ = ["Language", "language_named", "language_of", "question_headings"]
