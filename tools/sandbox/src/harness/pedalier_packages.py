"""Seeds `random` as it is imported, and looks for installed packages only when a module is missed."""

import posix

import pedalier_world as world

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

searched = False


def seed(random: "Any") -> None:
    """Makes `random` repeatable, also where a program asks for a new seed."""
    real = random.Random.seed

    def seeded(self: object, a: object = None, version: int = 2) -> None:
        world.seeds += a is None
        real(self, world.seeds if a is None else a, version)

    random.Random.seed = seeded
    random.seed = random._inst.seed
    random.seed(0)


def add_installed_packages() -> None:
    """Does what `site` does at start-up, apart from running other people's code."""
    site: Any = __import__("site")
    site.USER_BASE = world.Finder.user_base
    site.addpackage = site.execsitecustomize = site.execusercustomize = site.setquit = lambda *_: None
    site.main()


def find_again(name: str, path: "Any") -> "Any":
    global searched
    if name != "random" and path is None and not searched:
        searched = True
        add_installed_packages()
    spec = world.Finder.paths.find_spec(name, path)
    if spec and name == "random" and not (spec.origin or "").startswith(posix.getcwd()):
        load = spec.loader.exec_module

        def load_and_seed(module: object) -> None:
            load(module)
            seed(module)

        spec.loader.exec_module = load_and_seed
    return spec
