"""Comparing methods on recorded answers.

A *recording* holds what real models said. Read and graded once, it is a *dataset*. A *stream* seats a team of
its models, some perhaps dishonest, on a sequence of *cases*. `replay` gives one method's *run* on a stream,
an *experiment* gives the runs of several, and `summarise` turns them into *metrics*.
"""
