"""Many questions: asked concurrently, returned in order, and resumed after any interruption."""
