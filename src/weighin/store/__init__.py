"""The log, its texts, and what is cached from them. One implementation serves SQLite and PostgreSQL.

Import its modules directly: SQLAlchemy loads only when a store is opened.
"""
