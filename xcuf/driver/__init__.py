"""The `xcuf` command."""
