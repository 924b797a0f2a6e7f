"""The import hook behind the table of old paths. It touches only the modules that the table mentions."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def install(old_paths: Mapping[str, str]) -> None:
    sys.meta_path.insert(0, _Finder(old_paths))


def resolve(path: str) -> Any:
    """The module, or the thing inside one, that a dotted path names."""
    parent, _, name = path.rpartition(".")
    if not parent:
        return import_module(name)
    try:
        holder = import_module(parent)
    except ModuleNotFoundError:
        holder = resolve(parent)
    if hasattr(holder, "__path__") and not hasattr(holder, name):
        return import_module(f"{holder.__name__}.{name}")
    return getattr(holder, name)


class _Finder:
    def __init__(self, old_paths: Mapping[str, str]) -> None:
        self._old_paths = old_paths
        self._moved_from: dict[str, dict[str, str]] = defaultdict(dict)
        for old, new in old_paths.items():
            holder, _, name = old.rpartition(".")
            self._moved_from[holder][name] = new
        self._mentioned = {holder.rpartition(".")[0] for holder in self._moved_from} | set(self._moved_from)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        package, _, last = name.rpartition(".")
        if name in self._old_paths:
            return ModuleSpec(name, _Alias(self._old_paths[name]))  # type: ignore[arg-type]
        if package in self._old_paths:
            new = f"{sys.modules[package].__name__}.{last}"
            return ModuleSpec(name, _Alias(new))  # type: ignore[arg-type]
        if name not in self._mentioned or not package:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:  # The module is gone, and its names went separate ways.
            spec = ModuleSpec(name, None)
        spec.loader = _WithOldNames(spec.loader, self._moved_from)  # type: ignore[assignment]
        return spec


class _Alias:
    """Loads a module as another, so that both paths give the very same object."""

    def __init__(self, new: str) -> None:
        self._new = new

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._new)


class _WithOldNames:
    """Loads a module as usual, then lets it and its classes answer to the names that they lost."""

    def __init__(self, loader: Any, moved_from: Mapping[str, Mapping[str, str]]) -> None:
        self._loader, self._moved_from = loader, moved_from

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._loader:
            self._loader.exec_module(module)
        moved = self._moved_from.get(module.__name__, {})

        def find_moved(name: str) -> Any:
            if name not in moved:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return resolve(moved[name])

        vars(module)["__getattr__"] = find_moved
        for class_name, value in list(vars(module).items()):
            holder = f"{module.__name__}.{class_name}"
            for name, new in self._moved_from.get(holder, {}).items():
                setattr(value, name, _OldAttribute(new, holder))


class _OldAttribute:
    """A class's attribute that has a new name in that class, or has become a function elsewhere."""

    def __init__(self, new: str, holder: str) -> None:
        self._new = new
        self._renamed = new.removeprefix(f"{holder}.") if new.startswith(f"{holder}.") else None

    def __get__(self, instance: object, owner: type) -> Any:
        if self._renamed:
            return getattr(owner if instance is None else instance, self._renamed)
        return resolve(self._new)
