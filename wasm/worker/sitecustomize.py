"""Python imports this as it starts. `greenproof contract observe` puts its folder on PYTHONPATH."""

import importlib.machinery
import importlib.util
import os
import sys


def start() -> None:
    folder = os.path.dirname(__file__)
    if sys.version_info >= (3, 8):  # noqa: UP036
        from greenproof_worker.observer import Observer

        Observer(folder).start()
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    # The one that this file hides.
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


start()
