"""Generators: sequence-to-sequence checkpoints, run by CTranslate2 or by PyTorch inside Thinc."""
