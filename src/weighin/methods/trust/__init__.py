"""Trust rules, one a file. Each turns history and evidence into weights, and learns from each round."""
