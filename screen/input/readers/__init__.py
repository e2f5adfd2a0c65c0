"""Readers, which turn a file's lines into turns."""
