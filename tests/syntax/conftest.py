import shutil

import pytest
from harness import require, require_flang
from xdsl.context import Context
from xdsl.universe import Universe


@pytest.fixture(scope="session")
def flang():
    return require_flang()


@pytest.fixture(scope="session")
def fir_opt():
    return require(shutil.which("fir-opt-22"), "fir-opt")


@pytest.fixture(scope="session")
def ctx():
    context = Context()
    for name, factory in Universe.get_multiverse().all_dialects.items():
        context.register_dialect(name, factory)
    return context
