"""The steps of project.yml that are more than one command, and the set-up for the tests."""
