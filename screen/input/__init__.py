"""What goes in: turns and live results, and the readers that make them."""
