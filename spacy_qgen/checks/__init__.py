"""The steps that an item must pass, whoever wrote it."""
