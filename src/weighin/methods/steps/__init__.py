"""Steps, one a file. Each gathers one kind of evidence into a round."""
