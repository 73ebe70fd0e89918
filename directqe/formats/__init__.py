"""Users' files as records: one module for each format. `opening.py` chooses among them."""
