"""Classifies phrases with plausibility networks, and trains them."""
