"""Readers, which turn a file's lines into turns, and writers."""
