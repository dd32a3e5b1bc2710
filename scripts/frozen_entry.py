"""Where both frozen programs start."""

import multiprocessing
import sys
from pathlib import Path

multiprocessing.freeze_support()
if sys.argv[-1] == "instrument.driver_process":
    from instrument.driver_process import serve

    serve()
elif Path(sys.executable).stem.endswith("-window"):
    from nirapp.cli.window import main as open_window

    sys.exit(open_window())
else:
    from nirapp.cli.main import main

    sys.exit(main())
