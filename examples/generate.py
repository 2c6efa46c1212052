"""Makes the larger example maps beside this file. Needs NumPy, SciPy, Pillow and rasterio."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import rasterio
from PIL import Image, ImageDraw
from rasterio import warp
from scipy import interpolate, ndimage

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


# The valley is drawn in cells of 100 metres in UTM, and some of its layers are saved in degrees.
VALLEY = (200, 300)
UTM, DEGREES = "EPSG:32633", "EPSG:4326"
FRAME = rasterio.Affine(100, 0, 500_000, 0, -100, 5_220_000)
RIVERS = [
    [(-2, 128), (40, 120), (75, 100), (120, 108), (165, 92), (205, 104), (250, 84), (302, 90)],
    [(92, 14), (104, 44), (98, 72), (120, 108)],
    [(186, 188), (196, 160), (186, 132), (205, 104)],
]
ROADS = [
    ("road", [(0, 135), (42, 127), (77, 108), (120, 115), (164, 101), (204, 112), (299, 97)]),
    ("track", [(77, 108), (76, 90), (91, 72), (96, 44), (84, 22)]),
    ("track", [(164, 101), (170, 80), (200, 66), (232, 44)]),
    ("track", [(204, 112), (195, 134), (204, 160), (232, 176)]),
]


def curve(points):
    """A smooth line through x,y points."""
    along = np.linspace(0, len(points) - 1, 8 * len(points))
    return interpolate.CubicSpline(range(len(points)), points)(along)


def in_degrees(points):
    return np.transpose(warp.transform(UTM, DEGREES, *(FRAME * np.transpose(points)))).round(5)


def write_layer(name, features):
    """Each feature is its properties, its type of geometry and its coordinates."""
    rows = [
        json.dumps(
            {
                "type": "Feature",
                "properties": properties,
                "geometry": {"type": kind, "coordinates": np.array(coordinates).tolist()},
            },
            separators=(",", ":"),
        )
        for properties, kind, coordinates in features
    ]
    write_lines(name, ['{"type":"FeatureCollection","features":[', ",\n".join(rows), "]}"])


def write_raster(name, cells, crs, transform):
    layout = {"crs": crs, "transform": transform, "compress": "deflate", "predictor": 2}
    with rasterio.open(
        HERE / name, "w", "GTiff", *cells.shape[::-1], 1, dtype=cells.dtype, **layout
    ) as raster:
        raster.write(cells, 1)


def valley_heights():
    """Ridges that grow with the distance from the rivers."""
    water = sum(stroke(VALLEY, list(map(tuple, curve(river))), 1) for river in RIVERS)
    inland = ndimage.gaussian_filter(ndimage.distance_transform_edt(water == 0), 2)
    ridges = sum((1.5 - abs(hills(20 + k, VALLEY, 14 / k))) / k**1.3 for k in (1, 2, 4))
    return 420 + 7 * inland + 150 * np.tanh(inland / 28) ** 2 * ridges


def write_elevation(heights):
    """In cells of three seconds of arc, and a little wider than the land cover."""
    (west, north), second = in_degrees([(-8, -8)])[0], 1 / 3600
    frame = rasterio.Affine(3 * second, 0, west, 0, -3 * second, north)
    cells = np.zeros((234, 500), np.int16)
    warp.reproject(
        np.pad(heights, 20, "edge"),
        cells,
        src_transform=FRAME * rasterio.Affine.translation(-20, -20),
        src_crs=UTM,
        dst_transform=frame,
        dst_crs=DEGREES,
        resampling=warp.Resampling.bilinear,
    )
    write_raster("valley/elevation.tif", cells, DEGREES, frame)


def write_population(heights, lowland):
    """Villages along the roads, and homesteads on the low land. Nobody lives in a river."""
    random = np.random.default_rng(5)
    roads, rivers = (
        sum(stroke(VALLEY, list(map(tuple, curve(line))), width) for line in lines)
        for lines, width in (([road for _, road in ROADS], 1), (RIVERS, 3))
    )
    appeal = lowland * np.exp(-ndimage.distance_transform_edt(roads == 0) / 14)
    villages = np.zeros(VALLEY)
    cells = random.choice(appeal.size, 45, replace=False, p=appeal.ravel() / appeal.sum())
    villages.flat[cells] = random.lognormal(6, 0.7, cells.size)
    homesteads = 0.12 * np.exp(0.7 * hills(31, VALLEY, 6) - (heights - heights.min()) / 260)
    people = random.poisson(ndimage.gaussian_filter(villages, 1.8) + homesteads) * (rivers == 0)
    write_raster("valley/population.tif", people.astype(np.uint8), UTM, FRAME)


def valley():
    """The layers of a study of travel times, as an analyst would be handed them."""
    (HERE / "valley").mkdir(exist_ok=True)
    heights = valley_heights()
    write_elevation(heights)
    crops, grass, forest, rock = 1, 2, 3, 4
    belts = heights + 90 * hills(12, VALLEY, 4)
    cover = np.select([belts < 600, belts < 760, belts < 1150], [crops, grass, forest], rock)
    write_raster("valley/landcover.tif", cover.astype(np.uint8), UTM, FRAME)
    write_population(heights, cover <= grass)
    speeds = ["1,crops,4", "2,grass,5", "3,forest,3", "4,rock,2", "road,road,30", "track,track,12"]
    write_lines("valley/speeds.csv", ["class,label,speed", *speeds])

    lines = [({}, "LineString", in_degrees(curve(river))) for river in RIVERS]
    write_layer("valley/rivers.geojson", lines)
    lines = [({"kind": kind}, "LineString", in_degrees(curve(road))) for kind, road in ROADS]
    write_layer("valley/roads.geojson", lines)
    boxes = [(70, 20, 112, 66), (190, 36, 244, 76), (200, 146, 250, 186), (240, 96, 290, 116)]
    rings = [[(a, b), (a, d), (c, d), (c, b), (a, b)] for a, b, c, d in boxes]
    write_layer("valley/buildable.geojson", [({}, "Polygon", [in_degrees(r)]) for r in rings])

    names, places = ["Westford", "Millbridge"], in_degrees([(42.5, 127.5), (164.5, 101.5)])
    rows = [f"{name},{lon},{lat}" for name, (lon, lat) in zip(names, places, strict=True)]
    write_lines("valley/depots.csv", ["name,lon,lat", *rows])

    random = np.random.default_rng(13)
    farmland = np.argwhere((cover <= grass) & (heights > 450))
    rows = [
        "G{:02},{:.0f},{:.0f},{}".format(i, *(FRAME * (x + 0.5, y + 0.5)), random.integers(1, 10))
        for i, (y, x) in enumerate(random.choice(farmland, 60, replace=False), 1)
    ]
    write_lines("valley/growers.csv", ["id,x,y,weight", *rows])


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
    for make in (lattice, farm, robot, valley, level):
        make()
