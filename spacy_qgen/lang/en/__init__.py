"""English: word lists, and the patterns of its sentences and questions."""

from .english import ENGLISH as ENGLISH
