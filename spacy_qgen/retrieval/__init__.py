"""Test sets for retrievers: chunks, queries on them, and which chunks answer each query."""
