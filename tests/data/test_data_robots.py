"""A robot plans and replans on the public ROS maps, checked against SciPy and scikit-image."""

import json
import re
import subprocess
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage, spatial
from skimage.graph import MCP_Geometric

RADIUS = 0.22
MAPS = [
    "nav2_bringup/depot",
    "nav2_bringup/warehouse",
    "turtlebot3/map",
    "turtlebot_willow/willow-2010-02-18-0.10",
]


class Floor:
    """A trinary map without yaw, read without Wayfield."""

    def __init__(self, path):
        self.path = path
        self.keys = dict(re.findall(r"(\w+): *(.*)", path.read_text()))
        self.grey = np.array(Image.open(path.with_name(self.keys["image"])))
        self.size = float(self.keys["resolution"])
        self.origin = json.loads(self.keys["origin"])[:2]

    def walls(self):
        return (255 - self.grey) / 255 > float(self.keys["free_thresh"])

    def clear(self):
        return ndimage.distance_transform_edt(~self.walls()) * self.size > RADIUS

    def metres(self, cells):
        rows, columns = np.transpose(cells)
        return np.c_[columns + 0.5, len(self.grey) - rows - 0.5] * self.size + self.origin

    def cell(self, point):
        x, y = (np.array(point) - self.origin) // self.size
        return len(self.grey) - 1 - int(y), int(x)

    def text(self, cell):
        return "{:.4f},{:.4f}".format(*self.metres([cell])[0])

    def far_apart(self):
        regions, _ = ndimage.label(self.clear())
        cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
        return tuple(cells[len(cells) // 10]), tuple(cells[-len(cells) // 10])

    def cost(self, start, goal):
        search = MCP_Geometric(np.where(self.clear(), self.size, np.inf))
        return search.find_costs([start], [goal])[0][goal]

    def command(self, program, name, start, goal):
        ends = [f"--from={self.text(start)}", f"--to={self.text(goal)}"]
        return [program, name, self.path, *ends, "--radius", str(RADIUS), "--json"]


@pytest.fixture(params=MAPS)
def floor(request, data):
    return Floor(data / "ros" / f"{request.param}.yaml")


def test_a_smoothed_route_keeps_its_clearance(program, floor):
    line = floor.command(program, "path", *floor.far_apart())
    stepped = json.loads(subprocess.check_output(line))
    smooth = json.loads(subprocess.check_output([*line, "--smooth"]))
    assert smooth["cost"] < stepped["cost"]
    points = np.vstack([np.linspace(a, b, 500) for a, b in pairwise(smooth["path"])])
    distances, _ = spatial.KDTree(floor.metres(np.argwhere(floor.walls()))).query(points)
    assert distances.min() > RADIUS - floor.size / 2


def test_new_maps_and_poses_give_the_cost_of_a_fresh_search(program, floor, tmp_path):
    start, goal = floor.far_apart()
    line = [*floor.command(program, "replan", start, goal), "--corners", "always"]
    later = tmp_path / "later.yaml"
    later.write_text(floor.path.read_text().replace(floor.keys["image"], "later.pgm"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, **pipes) as process:
        for _ in range(3):
            plan = json.loads(process.stdout.readline())
            assert (plan["cost"] or np.inf) == pytest.approx(floor.cost(start, goal), rel=1e-6)
            if not plan["path"]:
                break
            start = floor.cell(plan["path"][5])
            floor.grey[floor.cell(plan["path"][len(plan["path"]) // 2])] = 0
            Image.fromarray(floor.grey).save(tmp_path / "later.pgm")
            process.stdin.write(f"move {floor.text(start)}\nmap {later}\nplan\n")
            process.stdin.flush()
        process.communicate()


def test_a_field_on_a_costmap_equals_scikit_image(program, data, tmp_path):
    path = data / "ros/ros1_navfn/willow_costmap.pgm"
    values = np.array(Image.open(path), float)
    costs = np.where(values < 253, 1 + 2 * values / 252, np.inf)
    regions, _ = ndimage.label(values < 253)
    y, x = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())[0]
    options = ["--format", "costmap", "--corners", "always", "--out", tmp_path / "field.npy"]
    subprocess.check_output([program, "field", path, "--from", f"{x},{y}", *options])
    expected = MCP_Geometric(costs).find_costs([(y, x)])[0]
    np.testing.assert_allclose(np.load(tmp_path / "field.npy"), expected, rtol=1e-6)
