"""Every way of installing the package works in a new environment outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# Each compiles the whole library.
pytestmark = [pytest.mark.packaging, pytest.mark.timeout(1200)]

ROOT = Path(__file__).parents[2]
# Optimising again would show nothing that the wheel does not.
QUICKLY = ["--config-settings", "cmake.build-type=Debug"]

USES_ARRAYS = """
import importlib.metadata, importlib.resources, sys, wayfield
assert wayfield.__file__.startswith(sys.prefix)
assert wayfield.__version__ == importlib.metadata.version("wayfield")
assert importlib.resources.files("wayfield").joinpath("py.typed").is_file()
grid = wayfield.Grid.from_costs([[1, 1, 3]])
assert grid.path((0, 0), (0, 2)).cost == grid.replanner((0, 0), (0, 2)).plan().cost == 3
assert grid.field((0, 0)).max == grid.site([(0, 0), (0, 2)]).total == 3
open("land.asc", "w").write("ncols 2 nrows 1 xllcorner 0 yllcorner 0 cellsize 30\\n1 1\\n")
land = wayfield.load("land.asc")
"""
USES_FILES = """
land.write_values("land.tif", land.costs())
assert wayfield.load("land.tif").path((0, 0), (0, 1)).cost == 30
assert grid._repr_png_().startswith(b"\\x89PNG")
assert grid.picture().pdf.startswith(b"%PDF")
"""
LACKS_FILES = """
assert grid._repr_png_() is None
open("room.yaml", "w").write("image: room.pgm\\nresolution: 1\\n")
for call, package in [
    (lambda: land.write_values("land.tif", land.costs()), "libgdal-dev"),
    (lambda: wayfield.load("room.yaml"), "libyaml-dev"),
    (lambda: wayfield.Grid.from_walls([[0]], transform=land.frame, crs=4326), "install pyproj"),
    (grid.picture, "libcairo2-dev and libpango1.0-dev"),
]:
    try:
        call()
    except wayfield.UnsupportedError as error:
        assert package in str(error), error
    else:
        sys.exit(f"no error without {package}")
"""


ONLY_RASTERIO = """
import sys
sys.modules["pyproj"] = None
import numpy as np, rasterio, wayfield
def placed(code, *transform):
    crs = rasterio.CRS.from_user_input(code)
    return wayfield.Grid.from_costs(np.ones((3, 3)), transform=rasterio.Affine(*transform), crs=crs)
mercator = placed(3857, 100, 0, 0, 0, -100, 8399738 + 150)
assert abs(mercator.to_lonlat((1, 1))[1] - 60) < 1e-5
assert abs(mercator.path((1, 0), (1, 1)).cost - 50.1) < 0.1
assert abs(placed(4326, 1, 0, 0, 0, -1, 1.5).path((1, 0), (1, 1)).cost - 111319.5) < 1
try:
    placed("ESRI:54009", 9e6, 0, -2e7, 0, -6e6, 9e6)
except ValueError as error:
    assert "planar=True" in str(error), error
else:
    sys.exit("a map of the world was taken as flat")
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A repository of the working tree's files, without anything built."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    folder = tmp_path / "checkout"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", "build", ".*_cache"))
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test", cwd=folder)
    return folder


def install_and_run(checkout, arguments, script):
    place = checkout.parent
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=place)
    python = place / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", *arguments, cwd=place)
    shutil.rmtree(checkout)
    run(python, "-c", USES_ARRAYS + script, cwd=place)


def built(checkout, kind):
    run(sys.executable, "-m", "build", kind, "--outdir", "../dist", cwd=checkout)
    (package,) = checkout.parent.glob("dist/*")
    return package


def test_the_wheel(checkout):
    install_and_run(checkout, [built(checkout, "--wheel")], USES_FILES)


def test_the_source_package(checkout):
    install_and_run(checkout, [built(checkout, "--sdist"), *QUICKLY], USES_FILES)


def test_a_git_address(checkout):
    install_and_run(checkout, [f"git+{checkout.as_uri()}", *QUICKLY], USES_FILES)


def test_the_checkout_with_only_a_compiler(checkout):
    without = [
        "--config-settings",
        "cmake.define.WAYFIELD_WITHOUT=PNG;ZLIB;YAML;EXPAT;PROTOBUF_C;BZIP2;GDAL;CAIRO",
    ]
    install_and_run(checkout, [checkout, *QUICKLY, *without], LACKS_FILES)


def test_pyproj_or_rasterio_stands_in_for_gdal(checkout, monkeypatch):
    target = checkout.parent / "target"
    without = ["--config-settings", "cmake.define.WAYFIELD_WITHOUT=GDAL;CAIRO"]
    options = ["--no-deps", "--target", target, *QUICKLY, *without]
    run(sys.executable, "-m", "pip", "install", *options, ".", cwd=checkout)
    assert not list(target.rglob("*gdal*"))
    monkeypatch.setenv("PYTHONPATH", str(target))
    tests = [f"tests/python/test_python_{name}.py" for name in ("placement", "shapes", "dask")]
    run(sys.executable, "-m", "pytest", *tests, cwd=checkout)
    populations = "tests/python/test_python_populations.py", "-k", "coarser or degrees or graphs"
    run(sys.executable, "-m", "pytest", *populations, cwd=checkout)
    networks = "tests/python/test_python_networks.py", "-k", "any_systems or own_ids"
    run(sys.executable, "-m", "pytest", *networks, cwd=checkout)
    run(sys.executable, "-c", ONLY_RASTERIO, cwd=checkout)
