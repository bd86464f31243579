"""Which teams have a config of their own, and the owner's sign-ins that were ended."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.create_table(
        "teams",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("has_config", sa.Boolean, nullable=False),
    )
    op.create_table(
        "sign_outs",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("expires", sa.Double, nullable=False),
    )
