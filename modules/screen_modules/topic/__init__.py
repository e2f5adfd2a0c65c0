"""The plausibility network of the second paper, and the optional sixth part."""
