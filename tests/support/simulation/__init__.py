"""The real router, client, worker loop and links, with simulated time, processes and sockets."""
