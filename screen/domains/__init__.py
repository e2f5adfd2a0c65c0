"""Learns a user's intents and slots from a table of examples, and scores them."""
