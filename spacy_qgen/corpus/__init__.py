"""Running a corpus through a pipeline: in batches, resumably, here or on Ray."""
