import pytest

from node_runner import need_web_tools


@pytest.fixture(autouse=True, scope="module")  # so that it runs before any that builds a site
def _needs_the_web_tools():
    need_web_tools()
