"""The compiled solver, and the means of compiling it."""
