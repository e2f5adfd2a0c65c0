"""Training: corpora, labels, generated disfluencies and the PyTorch networks."""
