"""What answers are run and measured with: the sandbox, the algebra worker and embeddings."""
