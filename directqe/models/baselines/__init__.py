"""Backbones for the Predictor-Estimator method, which the paper compares DirectQE with."""
