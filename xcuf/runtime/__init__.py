"""The C runtime, the Fortran modules, and the table of what compiled code calls."""
