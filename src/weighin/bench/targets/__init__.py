"""What `auto` is held to: its targets, an ablation, its breaking points, and accuracy against cost."""
