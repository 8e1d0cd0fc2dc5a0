import os
from contextlib import contextmanager

import pytest

from tests.processes import MissingProgramError


@contextmanager
def skip_if_program_missing():
    """Skip the test when a program is not installed. In CI that is a failure."""
    try:
        yield
    except MissingProgramError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
