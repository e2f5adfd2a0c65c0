"""The correction part."""
