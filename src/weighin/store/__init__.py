"""The append-only log, and what is cached from it. One implementation serves SQLite and PostgreSQL.

Import its modules directly: SQLAlchemy loads only when a store is opened.
"""
