"""Runs inside the sandbox, where there is only the standard library and this package is called `guest`.

For each job the supervisor forks two processes. The candidate holds the model's code and nothing else.
The judge holds the inputs or tests, calls the candidate over a pipe, and alone can report a result.
"""
