"""The ensemble stage: trained members, made into the final model."""
