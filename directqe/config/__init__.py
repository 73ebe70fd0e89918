"""The one config model: its pairs, its settings, and how it is loaded."""
