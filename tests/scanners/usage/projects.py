from scanners.cost.facts import Project
from scanners.lanes.tree import Function
from tests.snippets import snapshot_of


def routes_of(files):
    """Each handler as a row would cite it."""
    entries = Project.of(snapshot_of(files)).entries.all()
    return sorted(str(each) for each in entries if each.side == "request" and each.route.path is not None)


def reach_of(files, name):
    """The project's reachability, and its function of that name."""
    project = Project.of(snapshot_of(files))
    modules = (project.index.module(path) for paths in project.index.files.values() for path in paths)
    functions = (each for module in modules for each in module.main.body.find(Function))
    return project.reach, next(each for each in functions if each.name == name)


def way_in(files, name):
    reach, function = reach_of(files, name)
    found = reach.of(function)
    return found and str(found.entry) + " by a guess" * found.guessed
