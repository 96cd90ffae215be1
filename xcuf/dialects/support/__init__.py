"""What the dialects need and xDSL lacks: MLIR's full assembly format, constraints and traits."""

# A format finds a directive by name, so those that any dialect may use are defined first.
from xcuf.dialects.support import directives as directives
from xcuf.dialects.support import functions as functions
