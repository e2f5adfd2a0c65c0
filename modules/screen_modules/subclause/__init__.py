"""The subclause part."""
