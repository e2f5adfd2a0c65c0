"""Recurrent networks in NumPy that advance many streams at once, and can go back."""
