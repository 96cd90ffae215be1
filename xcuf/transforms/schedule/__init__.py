"""Gives the `offload` ops of linked device code a meaning on each kind of processor."""
