import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data: real instances and the reference tools' values."""
    if not os.environ.get("SATSCOPE_SHARED"):
        pytest.skip("set SATSCOPE_SHARED to the folder that holds corpus/, inputs/ and reference/")
    return Path(os.environ["SATSCOPE_SHARED"]).resolve()
