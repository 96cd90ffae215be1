import os
import shutil

import pytest
from xdsl.context import Context
from xdsl.universe import Universe


def _tool(name):
    if (path := shutil.which(name)) is not None:
        return path
    if os.environ.get("XCUF_TEST_REQUIRE_TOOLS"):
        pytest.fail(f"{name} is missing, and XCUF_TEST_REQUIRE_TOOLS is set")
    pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="session")
def flang():
    return _tool("flang-22")


@pytest.fixture(scope="session")
def fir_opt():
    return _tool("fir-opt-22")


@pytest.fixture(scope="session")
def ctx():
    context = Context()
    for name, factory in Universe.get_multiverse().all_dialects.items():
        context.register_dialect(name, factory)
    return context
