import os
import signal

from hypothesis import settings

# Container images often set these. One makes each of the many subprocesses compile the project again, and the other
# hides an engine that forgets to flush.
for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
    os.environ.pop(name, None)

# A shell starts a background job with SIGINT ignored, and every arena that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
