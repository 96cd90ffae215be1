"""Lowers host code to calls of the runtime."""
