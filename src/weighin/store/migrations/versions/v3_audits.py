"""Audits, and what a rerun may change of a decided row: its threshold, and whether it is the present one."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("decisions", sa.Column("threshold", sa.Double))
    op.add_column("decisions", sa.Column("set_aside", sa.Boolean))
    op.create_index("decisions_by_content", "decisions", ["content"])
    op.create_table(
        "audits",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("team", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "audit_rows",
        sa.Column(
            "seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False
        ),
        sa.Column("audit", sa.Text, primary_key=True),
        sa.Column("lot", sa.BigInteger, nullable=False),
        sa.Column("confidence", sa.Double),
        sa.Column("answer", sa.Text),
        sa.Index("audit_rows_by_lot", "audit", "lot"),
    )
