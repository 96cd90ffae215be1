"""The passes. `pipeline.py` lists them in order."""
