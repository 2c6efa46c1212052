"""Makes the larger example maps beside this file. Needs NumPy, SciPy and Pillow."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

HERE = Path(__file__).parent


def hills(seed, shape, size):
    """Smooth noise of mean 0 and deviation 1, with features about `size` cells across."""
    random = np.random.default_rng(seed)
    layers = (ndimage.gaussian_filter(random.normal(size=shape), size / k) / k**2 for k in (1, 2.5))
    noise = sum(layers)
    return (noise - noise.mean()) / noise.std()


def stroke(shape, points, width):
    """The cells under a line through x,y points."""
    image = Image.new("1", shape[::-1])
    for a, b in pairwise(points):
        ImageDraw.Draw(image).line([a, b], fill=1, width=width)
    return np.array(image)


def write_lines(name, lines):
    (HERE / name).write_text("".join(f"{line}\n" for line in lines))


def lattice():
    write_lines(
        "lattice.csv", ["id,x,y", *(f'"{x},{y}",{x},{y}' for y in range(10) for x in range(10))]
    )


def farm():
    """Roads cost 1, fields 3 and woods 7; the river and the lake are walls."""
    shape = (64, 112)
    rows, columns = np.indices(shape)
    cells = np.where(hills(3, shape, 4) > 0.65, "7", "3")
    river = np.abs(columns - (44 + 6 * np.sin(rows / 8) + rows / 6)) < 1.6
    lake = np.hypot((columns - 93) / 1.5, rows - 11) + hills(4, shape, 3) < 6
    cells[river | lake] = "#"
    for road in (
        [(0, 12), (16, 12), (30, 22), (64, 22), (72, 30), (111, 30)],
        [(6, 63), (6, 56), (18, 44), (34, 44), (42, 52), (76, 52), (88, 58), (111, 58)],
        [(16, 0), (16, 12), (22, 30), (22, 44)],
        [(70, 0), (70, 14), (64, 22)],
        [(72, 30), (72, 44), (66, 52)],
        [(96, 30), (96, 44), (88, 58)],
    ):
        cells[stroke(shape, road, 2)] = "1"
    write_lines("farm.txt", ("".join(row) for row in cells))


def robot():
    """A workshop of 12 by 8 metres as a ROS map, and the same with a pallet in a doorway."""
    free, occupied, unknown = 254, 0, 205
    image = Image.new("L", (240, 160), unknown)
    pen = ImageDraw.Draw(image)
    pen.rectangle((4, 4, 235, 155), fill=free, outline=occupied, width=2)
    for wall in ((90, 4, 92, 155), (160, 70, 235, 72), (160, 4, 162, 72)):
        pen.rectangle(wall, fill=occupied)
    for door in ((90, 30, 92, 54), (90, 82, 92, 87), (90, 118, 92, 142), (186, 70, 210, 72)):
        pen.rectangle(door, fill=free)
    for bench in ((26, 28, 62, 42), (26, 74, 62, 88), (118, 96, 132, 136), (160, 106, 212, 120)):
        pen.rectangle(bench, fill=unknown, outline=occupied, width=2)
    pen.ellipse((120, 38, 130, 48), fill=occupied)
    for name in ("robot", "robot_later"):
        image.save(HERE / f"{name}.png", optimize=True)
        write_lines(
            f"{name}.yaml",
            [
                f"image: {name}.png",
                "resolution: 0.05",
                "origin: [-2.0, -1.0, 0.0]",
                "negate: 0",
                "occupied_thresh: 0.65",
                "free_thresh: 0.196",
            ],
        )
        pen.rectangle((84, 120, 100, 140), fill=occupied)


def depot():
    """Land cover in cells of 50 metres, the land that may be built on, and growers."""
    water, road, grass, crops, forest = 11, 21, 71, 82, 41
    shape, west, south, cell = (80, 120), 500_000, 5_200_000, 50
    relief = hills(11, shape, 7)
    cover = np.select(
        [relief < -1.25, relief > 0.7, hills(12, shape, 3) > 0], [water, forest, crops], grass
    )
    for line in (
        [(0, 52), (28, 44), (60, 46), (88, 30), (119, 26)],
        [(36, 0), (40, 20), (28, 44), (32, 79)],
        [(88, 30), (92, 56), (110, 79)],
    ):
        cover[stroke(shape, line, 2)] = road
    header = [
        f"ncols {shape[1]}",
        f"nrows {shape[0]}",
        f"xllcorner {west}",
        f"yllcorner {south}",
        f"cellsize {cell}",
    ]
    system = (
        'PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",'
        'SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],'
        'UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],'
        'PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],'
        'PARAMETER["Central_Meridian",15.0],PARAMETER["Scale_Factor",0.9996],'
        'PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]'
    )
    for name, values in (("landcover", cover), ("buildable", (cover == grass).astype(int))):
        write_lines(f"{name}.asc", header + [" ".join(map(str, row)) for row in values])
        write_lines(f"{name}.prj", [system])

    random = np.random.default_rng(13)
    growers = random.choice(np.argwhere(cover == crops), 60, replace=False)
    write_lines(
        "growers.csv",
        ["id,x,y,weight"]
        + [
            f"G{i:02},{west + cell * (x + 0.5):.0f},{south + cell * (shape[0] - y - 0.5):.0f},"
            f"{random.integers(1, 10)}"
            for i, (y, x) in enumerate(growers, 1)
        ],
    )


def level():
    """A game level of one pixel a tile: a footbridge, a ford, and a keep with one gate."""
    grass, sand, forest, rock, water = "#78b450", "#e0c880", "#286438", "#505058", "#3c78d8"
    image = Image.new("RGB", (64, 36), grass)
    pen = ImageDraw.Draw(image)
    for wood in ((14, 0, 22, 7), (13, 17, 21, 24), (38, 19, 45, 25), (52, 28, 63, 35)):
        pen.ellipse(wood, fill=forest)
    pen.line([(29, -2), (27, 8), (28, 16), (31, 24), (29, 37)], fill=water, width=4)
    pen.rectangle((24, 11, 31, 12), fill=grass)
    pen.rectangle((26, 27, 34, 32), fill=sand)
    pen.rectangle((47, 3, 61, 16), outline=rock)
    pen.rectangle((52, 16, 56, 16), fill=grass)
    pen.ellipse((36, 1, 41, 4), fill=rock)
    image.save(HERE / "level.png", optimize=True)


if __name__ == "__main__":
    for make in (lattice, farm, robot, depot, level):
        make()
