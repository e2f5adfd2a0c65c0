"""The category part."""
