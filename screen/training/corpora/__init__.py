"""One reader for each corpus, all giving labelled sentences."""
