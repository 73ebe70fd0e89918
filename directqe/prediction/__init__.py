"""The final model, an ensemble of detectors, and what it predicts."""
