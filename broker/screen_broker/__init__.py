"""A ZeroMQ broker that passes opaque messages along a chain of workers. It knows nothing of language."""
