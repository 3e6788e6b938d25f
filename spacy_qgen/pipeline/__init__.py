"""The spaCy components. They batch and delegate.

Every `spacy.load` imports the modules below, so they import the rest of the package only when it is used.
"""

# Importing a module registers its factory, which a checkout without entry points needs.
from . import delex, ents, pieces, qgen, registry, relex

__all__ = ["delex", "ents", "pieces", "qgen", "registry", "relex"]
