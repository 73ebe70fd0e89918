"""The sources of pseudo errors. Each turns parallel pairs into labelled examples."""
