"""The optional part that finds a domain's intents and slots."""
