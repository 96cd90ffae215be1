"""What the three models share on their way to the `offload` dialect."""
