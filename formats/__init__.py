"""Reading text out of files, and writing translations back into them."""

import os

# ONNX Runtime, which runs the OCR and layout models, reports to Microsoft unless told before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
