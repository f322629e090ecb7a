import time


def wait_for(condition, process, seconds=300):
    """The condition's first true value, which must come while the process is running."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert process.poll() is None, process.stderr and process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
