"""Settings for every test, and for the kernels that the notebook tests start."""

import os

# Tests run side by side, where NumPy's own threads would only get in each other's way.
for library in ("OPENBLAS", "MKL", "OMP"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")
os.environ["TQDM_DISABLE"] = "1"  # whether a bar appears depends on the machine's speed
