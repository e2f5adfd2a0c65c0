"""What can go wrong between a client and the graph. Each message is one line that names the cause."""


class GraphError(Exception):
    """The graph cannot be used as asked."""


class UnavailableError(GraphError):
    """No broker answers, or a part has no worker. The input is kept, and goes out with the stream's next call."""


class StreamError(GraphError):
    """One input of one stream was refused, or made a part fail. It is dropped, and nothing else is harmed."""


class ProtocolError(GraphError):
    """A message is malformed, or of another version."""
