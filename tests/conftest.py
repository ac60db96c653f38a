import signal

import pytest

pytest.register_assert_rewrite("support")

# Under nohup, children would inherit that SIGHUP is ignored. A handler is not inherited.
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)
