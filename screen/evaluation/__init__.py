"""Scores a model against labelled sentences."""
