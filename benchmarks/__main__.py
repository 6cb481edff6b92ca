"""Every interface beside its baseline: python -m benchmarks [chatting] [serving] [reading] [training]"""

import subprocess
import sys

# Each in a process of its own, so that none inherits another's memory or warm caches.
for name in sys.argv[1:] or ["chatting", "serving", "reading", "training"]:
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
