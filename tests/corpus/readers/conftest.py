import pytest

from tests.support.fuzzing import uncapped


@pytest.fixture
def in_this_process():
    """Capped readers run here, so that they see what a test has patched."""
    with uncapped():
        yield
