"""Tasks with right answers, and what recorded models said to them."""
