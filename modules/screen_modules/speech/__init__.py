"""The speech interface part."""
