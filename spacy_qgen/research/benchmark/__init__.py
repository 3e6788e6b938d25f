"""`qgen benchmark`: the product beside what a user of `transformers` would write."""
