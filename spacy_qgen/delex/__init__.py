"""Taking names out of a passage, putting them back, and checking that none was invented."""
