"""The spaCy components. They batch and delegate."""

# Importing a module registers its factory, which a checkout without entry points needs.
from . import delex, ents, pieces, qgen, registry, relex

__all__ = ["delex", "ents", "pieces", "qgen", "registry", "relex"]
