"""The latent model for deep questions: its knowledge, its networks and its discriminator.

It follows "Generating Deep Questions with Commonsense Reasoning Ability from the Text by Disentangled
Adversarial Inference".
"""
