"""Public maps and rasters have the cells that Nav2's rules and GDAL give."""

import json
import subprocess

import numpy as np
import pytest
import yaml
from PIL import Image

import wayfield

UNKNOWN = 50

# GDAL 3.6 cannot open a grid that starts with nan. These are their header lines and transforms.
BEYOND_OLD_GDAL = {
    "nodata_nan.asc": (6, [0, 1, 0, 2, 0, -1]),
    "starting_with_nan.asc": (5, [0, 1, 0, 5, 0, -1]),
}


def greys(path):
    return np.asarray(Image.open(path).convert("L"), float)


def unseen(grey):
    """The unknown cells of an image that has only the greys of ROS's savers."""
    return (grey == 205) & np.isin(grey, [0, 205, 254, 255]).all()


def nav2_occupancy(about, grey):
    mode = about.get("mode", "trinary").lower()
    if mode == "trinary" and not about["negate"]:
        grey = np.where(unseen(grey), np.nan, grey)
    if mode == "raw":
        return np.where(grey <= 100, grey, -1)
    darkness = (grey if about["negate"] else 255 - grey) / 255
    free, occupied = about["free_thresh"], about["occupied_thresh"]
    between = np.round((darkness - free) / (occupied - free) * 100) if mode == "scale" else -1
    return np.select([darkness >= occupied, darkness <= free], [100, 0], between)


def test_ros_maps_follow_nav2(data):
    missing = []
    for path in sorted(data.glob("ros/*/*.yaml")):
        about = yaml.safe_load(path.read_text())
        if not (path.parent / about["image"]).exists():
            with pytest.raises(OSError, match=about["image"]):
                wayfield.load(path)
            missing.append(path.name)
            continue
        occupancy = nav2_occupancy(about, greys(path.parent / about["image"]))
        costs = np.select([occupancy < 0, occupancy == 100], [UNKNOWN, np.inf], 1 + occupancy / 50)
        grid = wayfield.load(path, unknown_cost=UNKNOWN)
        assert np.array_equal(grid.costs(), costs), path
        x, y, yaw = about["origin"]
        corner = complex(x, y) + (0.5 + 0.5j) * about["resolution"] * np.exp(1j * yaw)
        assert np.allclose(grid.to_world([(len(costs) - 1, 0)]), [corner.real, corner.imag]), path
    assert missing == ["invalid_image.yaml", "empty_room.yaml"]


def test_bare_images_have_the_greys_that_pillow_sees(data):
    images = [path for path in data.glob("ros/*/*") if path.suffix != ".yaml"]
    assert images
    for path in images:
        grey = greys(path)
        costs = np.select([grey == 255, grey > 252], [UNKNOWN, np.inf], 1 + 2 * grey / 252)
        costmap = wayfield.load(path, format="costmap", unknown_cost=UNKNOWN)
        assert np.array_equal(costmap.costs(), costs), path
        walls = (grey < 128) | (unseen(grey) & (grey == 254).any())
        assert np.array_equal(np.isinf(wayfield.load(path, format="image").costs()), walls)


def read_with_gdal(path, scratch):
    if path.name in BEYOND_OLD_GDAL:
        header, transform = BEYOND_OLD_GDAL[path.name]
        return np.nan_to_num(np.loadtxt(path, skiprows=header), nan=np.inf), transform
    name = f"/vsigzip/{path}" if path.suffix == ".gz" else path
    doubles = ["--config", "AAIGRID_DATATYPE", "Float64"]
    about = json.loads(subprocess.check_output(["gdalinfo", "-json", name]))
    layers = []
    for band in ["1", "mask"]:
        line = ["gdal_translate", "-q", "-of", "ENVI", "-ot", "Float64", "-b", band, *doubles]
        subprocess.run([*line, name, scratch], check=True, capture_output=True)
        layers.append(np.fromfile(scratch).reshape(about["size"][::-1]))
    values, valid = layers
    return np.where((valid > 0) & ~np.isnan(values), values, np.inf), about.get("geoTransform")


@pytest.mark.parametrize("part", range(4))
def test_rasters_follow_gdal(data, tmp_path, part):
    rasters = [path for path in sorted(data.glob("gis/*/*")) if path.suffix.lower() != ".prj"]
    assert rasters
    for path in rasters[part::4]:
        values, transform = read_with_gdal(path, tmp_path / "cells.bin")
        legend = {float(value): 0.125 for value in np.unique(values[values <= 0])}
        if legend:
            with pytest.raises(ValueError, match="say legend="):
                wayfield.load(path)
        grid = wayfield.load(path, legend=legend)
        assert np.array_equal(grid.costs(), np.where(values > 0, values, 0.125)), path
        placed = grid.frame and pytest.approx(list(grid.frame.transform), rel=1e-12)
        assert transform == placed, path
