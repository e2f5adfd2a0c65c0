"""Writers, which turn utterances into the text of a file."""
