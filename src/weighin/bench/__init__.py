"""Comparing methods on recorded answers.

A *recording* holds what real models said. It is read and graded once, into a *reading*. A *stream* seats a
team of those models, some perhaps dishonest, and gives ready rounds. `replay` runs any method on a stream.
"""
