"""The HTTP service of `directqe serve`."""
