"""The library's messages name options as the command line does. Here they become keywords."""

import re

_SWITCHES = {
    "directed": "directed=True",
    "undirected": "directed=False",
    "planar": "planar=True",
    "partial": "partial=True",
    "from-goal": "from_goal=True",
}
_NAMES = {
    "capacity": "capacities",
    "column": "columns",
    "cut-off": "cut_off",
    "opening-cost": "opening_costs",
    "unknown": "unknown_cost",
    "costmap-k": "costmap_k",
    "max-grade": "max_grade",
}
_QUOTED = r"'[^']*'"

# For each other option, what its value looks like where a message gives one.
_VALUES = {
    "algorithm": "lpa",
    "band": rf"N\b|{_QUOTED}",
    "capacity": r"C\b",
    "coords": "cell|world|lonlat",
    "corners": "always",
    "cut-off": "serve|skip",
    "burn": rf"FILE=COST|{_QUOTED}",
    "elevation": r"FILE\b",
    "encoding": rf"FILE=NAME|utf-16|windows-1252|{_QUOTED}",
    "format": "grid|gis|image|costmap|edges",
    "layer": rf"NAME|{_QUOTED}",
    "legend": rf"{_QUOTED}|\S+=\w+",
    "moves": "16",
    "objective": "(?:sum|max|cover|fewest)(?: or (?:max|cover|fewest))?",
    "slope": "tobler|langmuir|none",
    "step": "mean",
    "travel": "car, bike or foot",
    "wrap": "none",
}
_PLAIN = ("allowed", "existing", "levels", "nodes", "radius", "reach", "share", "snap", "within")

_START = r"(?<![^ (])--"
_COLUMN = rf"{_START}column (\w+)=({_QUOTED}|[\w.-]+)"
_WITH_VALUE = "|".join(f"{_START}{name} (?:{form})" for name, form in _VALUES.items())
_ALONE = rf"{_START}({'|'.join([*_SWITCHES, *_NAMES, *_VALUES, *_PLAIN])})(?![\w-])"


def _literal(value: str) -> str:
    bare = value.removeprefix("'").removesuffix("'")
    return "{FILE: NAME}" if value == "FILE=NAME" else f'"{bare}"'


def _as_columns(found: re.Match[str]) -> str:
    name = "None" if found[2] == "none" else _literal(found[2])
    return f'columns={{"{found[1]}": {name}}}'


def _with_value(found: re.Match[str]) -> str:
    name, value = found[0][2:].split(" ", 1)
    name = _NAMES.get(name, name)
    if name in ("band", "capacities", "moves"):
        return name + "=" + value.strip("'")
    if name in ("objective", "travel"):
        return f"{name}=" + re.sub(r"\b(?!or\b)\w+", r'"\g<0>"', value)
    return f"{name}={_literal(value)}"


def with_keywords(message: str) -> str:
    """A message in Python's terms: `--column x=east` becomes `columns={"x": "east"}`."""
    message = message.replace("--format matrix", "wayfield.site_matrix")
    message = re.sub(_COLUMN, _as_columns, message)
    message = re.sub(_WITH_VALUE, _with_value, message)
    return re.sub(_ALONE, lambda found: (_SWITCHES | _NAMES).get(found[1], found[1]), message)
