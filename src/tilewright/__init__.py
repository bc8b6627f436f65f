"""A fast exact-cover solver, and the grid puzzles that stand on it.

The names in `__all__` are the whole public interface. Each is imported on first use, so that
a program pays only for what it calls. `__init__.pyi` lists them for type checkers.
"""

from importlib import import_module as _import_module

from tilewright._puzzles.kinds import KINDS as _KINDS

__version__ = "0.1.0"

_MODULES = {
    "_draw.picture": "Picture",
    "_engine.estimating": "Estimate",
    "_engine.isomorphism.group": "SymmetryGroup",
    "_engine.puzzle": "Puzzle",
    "_engine.questions.asking": "backbone explain symmetries",
    "_engine.questions.backbone": "Backbone",
    "_engine.questions.explanation": "Explanation",
    "_engine.running.settings": "Progress",
    "_engine.verbs": "cheapest count estimate is_unique sample solutions solve",
    "_errors": "InputError Stopped",
    "_grids.symmetry": "Symmetry",
    "_model.checker": "violations",
    "_model.problem": "Problem",
    "_model.solution": "Solution",
    "_model.storage": "Option",
    "_puzzles.files": "load save",
    **{f"_puzzles.{k.folder}.{part}": names for k in _KINDS for part, names in k.names.items()},
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(_import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
