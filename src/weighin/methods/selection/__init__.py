"""Selectors, one a file. Each chooses who is asked, and when to stop asking."""
