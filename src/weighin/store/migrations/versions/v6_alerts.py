"""What each webhook has been told."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.create_table(
        "alerts",
        sa.Column("webhook", sa.Text, primary_key=True),
        sa.Column("scope", sa.Text, primary_key=True),
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("stands", sa.Boolean, nullable=False),
        sa.Column("changed", sa.Double, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("raised", sa.Double, nullable=False),
        sa.Column("due", sa.Double),
        sa.Column("is_held", sa.Boolean, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
    )
