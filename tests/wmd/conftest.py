import pytest

from textkin import jit
from textkin.wmd import solving


@pytest.fixture(autouse=True, scope="module")
def never_too_small_to_compile():
    """Make the solver's form independent of what is in the cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jit, "_PATIENCE", 0)
        yield


@pytest.fixture(params=["tuned", "plain"], scope="class")
def either_solver(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "plain":
            patch.setattr(jit, "enabled", lambda: False)
            patch.setattr(solving, "_chosen", {})
        yield request.param
