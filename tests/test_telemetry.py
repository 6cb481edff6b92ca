import os
import subprocess
import sys

import pytest

# Ends the process at the import of ONNX Runtime, so that nothing is sent even if this test fails.
PROBE = """
import os, sys

class Watch:
    def find_spec(name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch)
"""


@pytest.mark.parametrize(
    "entry",
    [
        "from maltu import Engine; Engine()",
        "from maltu import Maltu; Maltu()",
        "from maltu.cli import app; app(['chat', '--json'])",
        "import maltu.training.relationship.fitting",
    ],
)
def test_telemetry_is_off_before_onnx_runtime_is_imported(entry):
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    run = subprocess.run([sys.executable, "-c", PROBE + entry], env=environment, capture_output=True, input=b"")
    assert run.stdout.strip() == b"1"
