"""Moving to `textkin.jit.lanes`."""

from textkin.jit.lanes import *  # noqa: F403
