"""The public corpora: where each is published, and a reader that turns it into labelled sentences."""
