"""What answers are run and measured with: the sandbox, the algebra and schema workers, and embeddings."""
