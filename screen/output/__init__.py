"""What comes out: records, mended text, and the writers of files."""
