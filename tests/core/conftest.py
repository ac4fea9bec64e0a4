import pytest

from placeprint import _core


@pytest.fixture(params=_core.SIMD_PATHS)
def workspace(request):
    """Each kernel test runs on every form of the SIMD layer that this processor has."""
    return _core.Workspace(request.param)
