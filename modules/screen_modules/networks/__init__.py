"""Runs the exported networks on many streams at once, and lets them go back."""
