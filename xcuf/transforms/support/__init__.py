"""Tools for writing passes."""
