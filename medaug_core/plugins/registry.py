"""Finds the installed plugins and keeps their components by name."""

import difflib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module, metadata
from typing import TypeVar

import attrs
import pluggy
from attrs import frozen

from medaug_core.errors import InputError, PluginError
from medaug_core.plugins import hooks
from medaug_core.plugins.install import PACKAGE_OF, install_line
from medaug_core.plugins.specs import Spec

S = TypeVar("S", bound=Spec)


@frozen
class Component:
    spec: Spec
    package: str


@frozen
class BrokenPlugin:
    package: str
    reason: str

    def __str__(self) -> str:
        return f"The plugin {self.package} is broken and was left out ({self.reason})."


class Registry:
    """Components by name. Names are unique across kinds, so that `--set NAME.OPTION` needs no kind."""

    def __init__(self) -> None:
        self.broken: list[BrokenPlugin] = []
        self._components: dict[str, list[Component]] = defaultdict(list)

    @classmethod
    def discover(cls) -> "Registry":
        """Load every installed plugin. A broken one offers nothing and is listed in `broken`."""
        registry = cls()
        registry.register(import_module("medaug_core.plugins.builtin"), "medaug-core")
        for entry in sorted(metadata.entry_points(group=hooks.PROJECT), key=lambda entry: entry.value):
            package = entry.dist.name if entry.dist else entry.name
            try:
                registry.register(entry.load(), package)
            except (Exception, SystemExit) as error:
                registry.broken.append(BrokenPlugin(package, f"{type(error).__name__}: {error}"))
        return registry

    def register(self, plugin: object, package: str) -> None:
        """Add all the components of a module or object that implements hooks, or none if it fails."""
        for spec in list(_offered_by(plugin)):
            self._components[spec.name].append(Component(spec, package))

    def __contains__(self, name: object) -> bool:
        return name in self._components

    def components(self, kind: type[Spec] = Spec) -> list[Component]:
        return [each for named in self._components.values() for each in named if isinstance(each.spec, kind)]

    def specs(self, kind: type[S]) -> list[S]:
        return [each.spec for each in self.components() if isinstance(each.spec, kind)]

    def clashes(self) -> list[str]:
        """Describe each name that several components claim."""
        return [_clash(named) for named in self._components.values() if len(named) > 1]

    def component(self, name: str, kind: type[Spec] = Spec) -> Component:
        named = self._components.get(name, [])
        if len(named) > 1:
            raise PluginError(_clash(named))
        if not named or not isinstance(named[0].spec, kind):
            raise InputError(self._unknown(name, kind))
        return named[0]

    def spec(self, name: str, kind: type[S]) -> S:
        spec = self.component(name, kind).spec
        assert isinstance(spec, kind)
        return spec

    def _unknown(self, name: str, kind: type[Spec]) -> str:
        offered = sorted({spec.name for spec in self.specs(kind)})
        on_offer = f"On offer: {', '.join(offered) or 'none'}."
        if name in PACKAGE_OF and name not in self:
            package = PACKAGE_OF[name]
            lines = [
                f"This needs {name}, from {package}, which is not installed. {on_offer}",
                install_line(package),
            ]
        else:
            lines = [f"There is no {kind.kind} named {name!r}. {on_offer}"]
            ending_so = [each for each in offered if each.endswith(f"-{name}")]
            if close := ending_so or difflib.get_close_matches(name, offered, n=1):
                lines.append(f"Did you mean {close[0]!r}?")
        lines += map(str, self.broken)
        return "\n".join(lines)


@cache
def installed() -> Registry:
    """This process's registry of the installed plugins."""
    return Registry.discover()


def _offered_by(plugin: object) -> Iterator[Spec]:
    # A manager for each plugin, so that one's failure cannot reach another's hooks.
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    manager.register(plugin)
    manager.check_pending()
    for hook, kind in hooks.SPEC_OF_HOOK.items():
        for specs in getattr(manager.hook, hook)():
            for spec in specs:
                if not isinstance(spec, kind) or not attrs.has(spec.options):
                    raise PluginError(f"{hook} must give {kind.__name__}s whose options are attrs classes.")
                yield spec


def _clash(named: list[Component]) -> str:
    packages = " and ".join(each.package for each in named)
    return f"The name {named[0].spec.name!r} is claimed by {packages}. Uninstall or rename one."
