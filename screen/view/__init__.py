"""The live page, and the WebSocket."""
