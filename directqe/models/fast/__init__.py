"""The fast paths of a pretrained encoder: BERT with no padding, and its linear layers in bf16 or int8."""
