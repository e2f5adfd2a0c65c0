"""The case frame part."""
