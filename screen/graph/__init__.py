"""The parts as ZeroMQ workers: serving them, starting them, and using them."""
