"""SCREEN inside voice frameworks."""
