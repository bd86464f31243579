"""Simulated dishonest agents, and the wrong replies that they give."""
