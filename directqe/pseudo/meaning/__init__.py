"""Changes of meaning that leave a sentence fluent, made by rule in any language."""
