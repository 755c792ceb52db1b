"""Run a command, then print its seconds and peak kilobytes."""

import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\n[{time.perf_counter() - started}, {usage.ru_maxrss}]")
sys.exit(os.waitstatus_to_exitcode(status))
