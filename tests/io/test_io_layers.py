"""Burns, sources, masks and heights from GIS files, against what GDAL's own tools make of them."""

import json
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

WIDTH, HEIGHT = 60, 40
UTM = "-a_srs EPSG:32633 -a_ullr 500000 5004000 506000 5000000"
FOOT = 1200 / 3937


def run(line):
    return subprocess.check_output(line.split(), text=True)


def read(name):
    run(f"gdal_translate -q -of ENVI -ot Float64 {name} raw")
    return np.fromfile("raw").reshape(json.loads(run(f"gdalinfo -json {name}"))["size"][::-1])


def raster(name, values, place):
    header = "ncols {1}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize 1\nnodata_value -9999"
    np.savetxt("cells.asc", values, header=header.format(*np.shape(values)), comments="")
    run(f"gdal_translate -q -oo DATATYPE=Float64 {place} cells.asc {name}")


def layer(name, shapes, system="EPSG:32633", /, **fields):
    rows = zip(shapes, *fields.values(), strict=True)
    lines = [",".join(["WKT", "note", *fields])]
    lines += [",".join([f'"{shape}"', "", *map(str, values)]) for shape, *values in rows]
    Path("shapes.csv").write_text("\n".join(lines) + "\n")
    Path(name).unlink(missing_ok=True)
    options = "-oo KEEP_GEOM_COLUMNS=NO -oo AUTODETECT_TYPE=YES"
    run(f"ogr2ogr -q {options} -a_srs {system} {name} shapes.csv")


def at(*offsets):
    """Offsets from the map's corner, in cells, as the positions of a geometry."""
    return ",".join(f"{500000 + 100 * x} {5004000 - 100 * y}" for x, y in offsets)


def rasterized(name, options="", like="map.tif"):
    run(f"gdal_create -q -if {like} -burn 0 marks.tif")
    run(f"gdal_rasterize -q -burn 1 {options} {name} marks.tif")
    return read("marks.tif") == 1


class Shell:
    def __init__(self, program):
        self.program = program

    def run(self, line, status=0, feed=None):
        command = [self.program, *line.split()]
        done = subprocess.run(command, input=feed, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    def field(self, line):
        self.said = self.run(f"field {line} --out field.npy")
        return np.load("field.npy")

    def covered(self, name, on="map.tif"):
        return self.field(f"{on} --sources {name}") == 0

    def steps(self, line, length=100):
        """The cost of each cell of the top row, but for the first, which must cost 1."""
        totals = self.field(f"{line} --coords cell --from 0,0 --moves 4")[0] / length
        costs = [1.0]
        for step in np.diff(totals):
            costs.append(2 * step - costs[-1])
        return costs[1:]


@pytest.fixture
def shell(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    raster("map.tif", np.ones((HEIGHT, WIDTH)), UTM)
    return Shell(program)


def random_ring(random, centre, radius):
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    reach = radius * random.uniform(0.6, 1, 12)
    corners = centre + np.c_[reach * np.cos(angles), reach * np.sin(angles)]
    return f"({at(*corners, corners[0])})"


@pytest.mark.parametrize("system", ["EPSG:32633", "EPSG:4326", "EPSG:3035"])
def test_polygons_and_lines_cover_what_gdal_rasterize_does(shell, system):
    random = np.random.default_rng(1)
    centres = random.uniform(0, [WIDTH, HEIGHT], (5, 2))
    areas = [f"POLYGON({random_ring(random, c, 11)},{random_ring(random, c, 5)})" for c in centres]
    lines = [f"LINESTRING({at(*random.uniform(-10, 70, (4, 2)))})" for _ in range(5)]
    for shapes, options in (areas, ""), (lines, "-at"):
        layer("own.gpkg", shapes)
        run(f"ogr2ogr -q -overwrite -segmentize 50 -t_srs {system} other.gpkg own.gpkg")
        expected = rasterized("own.gpkg", options)
        assert np.array_equal(shell.covered("other.gpkg"), expected)
        walls = shell.field("map.tif --burn other.gpkg=0 --sources own.gpkg") == 0
        assert np.array_equal(walls, expected)


@pytest.mark.parametrize(
    ("place", "system", "shape"),
    [
        (UTM, "EPSG:4326", "POLYGON((-170 45.17,170 45.17,170 -80,-170 -80,-170 45.17))"),
        ("-a_srs EPSG:32633 -a_ullr 0 7e6 1.2e6 6.2e6", "EPSG:4326", "LINESTRING(-20 60,50 60)"),
        ("-a_srs EPSG:3413 -a_ullr -3e6 2e6 3e6 -2e6", "EPSG:4326", "LINESTRING(-180 79,180 79)"),
        (
            "-a_srs EPSG:3413 -a_ullr -3e6 2e6 3e6 -2e6",
            "EPSG:4326",
            "POLYGON((-180 75,180 75,180 90,-180 90,-180 75))",
        ),
        (
            "-a_srs EPSG:4326 -a_ullr -180 90 180 50",
            "EPSG:3413",
            "POLYGON((-2e6 -1e6,2e6 -1e6,2e6 2e6,-2e6 2e6,-2e6 -1e6))",
        ),
        (
            "-a_srs EPSG:4326 -a_ullr -180 40 180 -40",
            "EPSG:3832",
            "POLYGON((0 -2e6,8e6 -1e6,7e6 2e6,0 -2e6))",
        ),
        (
            "-a_srs EPSG:3832 -a_ullr 0 2e6 6e6 -2e6",
            "EPSG:4326",
            "POLYGON((-175 -9,-160 -9,-160 9,-175 -9))",
        ),
        (
            "-a_srs EPSG:3857 -a_ullr -20037508.34 1e7 20037508.34 -1e7",
            "EPSG:4326",
            "POLYGON((150 -30,215 -20,200 40,150 -30))",
        ),
    ],
)
def test_long_sides_bend_and_pass_poles_and_the_antimeridian(shell, place, system, shape):
    """Each cell's centre is taken to the shape's own system, and judged there."""
    raster("map.tif", np.ones((HEIGHT, WIDTH)), place)
    layer("shape.gpkg", [shape], system)
    covered = shell.covered("shape.gpkg", "map.tif --planar")
    corners = np.loadtxt(shape.strip("POLYGNIESTR()").split(","))

    def placed(offset, extra):
        cells = np.argwhere(np.ones((HEIGHT + extra, WIDTH + extra)))[:, ::-1] + offset
        feed = "".join(f"{x} {y}\n" for x, y in cells)
        command = ["gdaltransform", "-output_xy", "-t_srs", system, "map.tif"]
        lines = subprocess.check_output(command, input=feed, text=True).splitlines()
        return np.loadtxt(lines).T.reshape(2, HEIGHT + extra, WIDTH + extra)

    if shape.startswith("LINE"):
        north = placed(0, 1)[1] > corners[0, 1]
        count = sum(np.roll(north, (-i, -j), (0, 1)) * 1 for i in (0, 1) for j in (0, 1))[:-1, :-1]
        crossed = (count > 0) & (count < 4)
        assert covered[crossed].all()
        assert covered.sum() <= crossed.sum() + 4  # where the parallel dips into a cell and out
        assert ndimage.label(covered)[1] == 1
        return
    x, y = placed(0.5, 0)
    x = (x - corners[:, 0].min()) % 360 + corners[:, 0].min() if system == "EPSG:4326" else x
    inside = np.zeros_like(covered)
    for (x0, y0), (x1, y1) in pairwise(corners):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    assert 0 < inside.sum() < inside.size
    assert np.array_equal(covered, inside)


def test_every_type_of_geometry_counts(shell):
    square = at((1, 1), (3, 1), (3, 3), (1, 3), (1, 1))
    shapes = [
        f"MULTIPOINT({at((50.5, 0.5), (52.5, 0.5))})",
        f"GEOMETRYCOLLECTION(MULTIPOLYGON((({square}))),LINESTRING({at((5.5, 1.5), (9.5, 1.5))}))",
        f"CURVEPOLYGON(CIRCULARSTRING({at((20, 20), (40, 20), (20, 20))}))",
        f"TRIANGLE(({at((50.1, 30.1), (50.3, 30.1), (50.3, 30.3), (50.1, 30.1))}))",
        f"POINT({at((-5, -5))})",
    ]
    layer("all.gpkg", shapes)
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    expected = np.hypot(columns - 29.5, rows - 19.5) < 10
    expected[0, [50, 52]] = expected[1:3, 1:3] = expected[1, 5:10] = expected[30, 50] = True
    assert np.array_equal(shell.covered("all.gpkg"), expected)
    assert "that miss the map are left out: 1 of 5" in shell.said
    assert "take the cell they lie in: 1" in shell.said


def test_sources_of_any_shape_have_start_costs(shell):
    shapes = [f"POINT({at((0.5, 0.5))})", f"LINESTRING({at((9.5, 0.5), (9.5, 39.5))})"]
    layer("sources.geojson", shapes, name=["Clinic", "Road"], start_cost=[250, 50], beds=[3, 4])
    expected = np.minimum(250 + 100 * np.arange(10), 50 + 100 * np.arange(9, -1, -1))
    assert np.array_equal(shell.field("map.tif --sources sources.geojson")[0, :10], expected)


@pytest.fixture
def strip(shell):
    """One row of cells, with a wall and no data in it, and stretches of line over it."""
    raster(
        "map.tif", [[1, 1, 2, -9999, 1, 1]], "-a_srs EPSG:32633 -a_ullr 5e5 5004000 500600 5003900"
    )
    Path("speeds.csv").write_text("class,speed\n1,3.6\n2,0\n7,36\ntrack,7.2\nriver,0\n")
    return lambda first, last: f"LINESTRING({at((first + 0.5, 0.5), (last + 0.5, 0.5))})"


def test_later_burns_lie_on_top_and_within_one_the_cheapest_counts(shell, strip):
    layer("river.gpkg", [strip(1, 2)])
    features = [(strip(1, 3), "7"), (strip(2, 4), "track"), (strip(4, 4), "river"), ("", "7")]
    for order in features, features[::-1]:
        layer("roads.gpkg", [shape for shape, _ in order], kind=[kind for _, kind in order])
        line = "map.tif --legend speeds.csv --burn river.gpkg=wall --burn roads.gpkg=KIND"
        assert shell.steps(line) == pytest.approx([0.1, 0.1, 0.1, 0.5, 1])
        assert "that have no geometry are left out: 1 of 4" in shell.said
    assert shell.steps(f"{line} --burn river.gpkg=18km/h") == pytest.approx([0.2, 0.2, 0.1, 0.5, 1])
    assert shell.steps(f"{line} --burn river.gpkg=4") == pytest.approx([4, 4, 0.1, 0.5, 1])
    assert "4 seconds a metre, which is 0.9 km/h (for a speed say 4km/h)" in shell.said


def test_a_field_holds_costs_where_no_legend_prices_classes(shell, strip):
    layer("roads.gpkg", [strip(1, 3), strip(5, 5)], friction=[0.3, 7])
    assert shell.steps("map.tif --burn roads.gpkg=friction") == pytest.approx([0.3] * 3 + [1, 7])


def test_a_field_may_be_shifted_to_the_classes_of_roads(shell, strip):
    layer("roads.gpkg", [strip(1, 5)], kind=[1])
    line = "map.tif --legend 1=1,2=wall,1001=0.25 --burn roads.gpkg=kind"
    assert shell.steps(line) == pytest.approx([1] * 5)
    assert "say roads.gpkg=kind+1000" in shell.said
    assert shell.steps(f"{line}+1000") == pytest.approx([0.25] * 5)
    assert "say" not in shell.said


def test_burns_lie_on_bare_heights(shell, strip):
    raster("level.tif", [[5] * 6], "-a_srs EPSG:32633 -a_ullr 5e5 5004000 500600 5003900")
    layer("roads.gpkg", [strip(2, 5)], kind=[7])
    line = "level.tif --slope tobler --legend speeds.csv --burn roads.gpkg=kind --coords cell"
    walk = 0.6 * np.exp(0.175)
    expected = 100 * np.cumsum([0, walk, (walk + 0.1) / 2, 0.1, 0.1, 0.1])
    assert shell.field(f"{line} --from 0,0")[0] == pytest.approx(expected)


def test_a_later_map_keeps_its_burns_and_its_terrain(shell, strip):
    layer("a.gpkg", [strip(2, 3)])
    layer("b.gpkg", [strip(5, 5)])
    run("ogr2ogr -q -nln bridge both.gpkg a.gpkg")
    run("ogr2ogr -q -update -nln mud both.gpkg b.gpkg")
    np.save("heights.npy", [[0, 10, 20, 30, 40, 50]])
    np.save("later.npy", [[3.0] * 6])
    options = "--burn both.gpkg=0.5 --burn both.gpkg=9 --layer bridge --layer mud"
    line = f"map.tif {options} --elevation heights.npy --slope tobler --coords cell --json"
    said = shell.run(f"replan {line} --from 0,0 --to 5,0", feed="plan\nmap later.npy\nplan\n")
    costs = [json.loads(row)["cost"] for row in said.splitlines() if row.startswith("{")]
    assert costs[-2:] == pytest.approx(100 * np.exp(0.35) * np.array([8, 13]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--burn far.gpkg=2", "far.gpkg: the layer misses the map: it has x from 3 to 4 and y"),
        (
            "--burn far.gpkg=2",
            "in another coordinate system; the map has 6 x 1 cells, x from 500000",
        ),
        ("--burn roads.gpkg", "--burn takes FILE=COST"),
        ("--burn roads.gpkg=-1", "a cost of 0 or more"),
        ("--burn roads.gpkg=knd", "'knd' is none of them; the fields are 'note', 'kind'"),
        ("--burn roads.gpkg=note", "feature 1: the field 'note' is empty"),
        (
            "--burn roads.gpkg=kind --legend speeds.csv",
            "the field 'kind' is '8', which has no cost",
        ),
        ("--burn roads.gpkg=5km/h", "only where costs are seconds"),
        ("--burn map.tif=2", "is no layer of features"),
        ("--burn roads.gpkg=kind --legend speeds.csv --slope none", "land between the burns"),
    ],
)
def test_a_doubtful_burn_is_refused(shell, strip, options, words):
    layer("far.gpkg", ["LINESTRING(3 50,4 51)"], "EPSG:4326")
    layer("roads.gpkg", [strip(1, 2)], kind=[8])
    assert words in shell.run(f"info map.tif {options}", status=2)


def hills(height, width):
    rows, columns = np.mgrid[:height, :width]
    return 40 * np.sin(rows / 9) * np.cos(columns / 13) - 10


@pytest.mark.parametrize(
    ("size", "place"),
    [
        ((90, 120), "-a_srs EPSG:4326 -a_ullr 14.9 45.25 15.2 45.1"),
        ((400, 500), "-a_srs EPSG:32633 -a_ullr 496010 5008010 511010 4996010"),
        ((30, 30), "-a_srs EPSG:32633 -a_ullr 499950 5004050 503250 5000750"),
    ],
)
def test_heights_on_another_grid_are_those_of_gdalwarp(shell, size, place):
    heights = hills(*size)
    heights[size[0] // 2 :, size[1] // 2] = -9999
    raster("heights.tif", heights, place)
    grid = "-t_srs EPSG:32633 -te 500000 5000000 506000 5004000 -tr 100 100"
    run(f"gdalwarp -q -r bilinear -et 0 {grid} heights.tif warped.tif")
    line = "map.tif --slope tobler --coords cell --from 3,3 --elevation"
    expected = shell.field(f"{line} warped.tif")
    assert shell.field(f"{line} heights.tif") == pytest.approx(expected, rel=1e-3)
    assert expected != pytest.approx(shell.field("map.tif --coords cell --from 3,3"), rel=1e-2)


def test_heights_may_count_their_longitudes_from_another_meridian(shell):
    heights = 1000 * hills(20, 90)
    raster("map.tif", np.ones((10, 20)), "-a_srs EPSG:4326 -a_ullr -20 10 20 -10")
    raster("east.tif", heights, "-a_srs EPSG:4326 -a_ullr 0 40 360 -40")
    raster("west.tif", np.roll(heights, 45, 1), "-a_srs EPSG:4326 -a_ullr -180 40 180 -40")
    line = "map.tif --slope tobler --from -15,1 --elevation"
    east, west = shell.field(f"{line} east.tif"), shell.field(f"{line} west.tif")
    assert east[:, :9] == pytest.approx(west[:, :9])
    assert np.isfinite(east).all()


def test_feet_are_not_taken_for_metres(shell):
    heights = hills(8, 8)
    metres = "-a_srs EPSG:32118 -a_ullr 300000 60800 300800 60000"
    feet = "-a_ullr " + " ".join(str(x / FOOT) for x in (300000, 60800, 300800, 60000))
    for name, place in ("metres", metres), ("feet", f"-a_srs EPSG:2263 {feet}"):
        raster(f"{name}.tif", np.ones((8, 8)), place)
        raster(f"{name}_heights.tif", heights, place)
    raster("compound.tif", heights / FOOT, f"-a_srs EPSG:2263+6360 {feet}")
    raster("stated.tif", heights / 0.3048, metres)
    Path("stated.tif.aux.xml").write_text(
        '<PAMDataset><PAMRasterBand band="1"><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>'
    )
    run("gdal_translate -q -of AAIGrid stated.tif stated.asc")
    Path("speeds.csv").write_text("class,speed\n1,5\n")
    for line in (
        "{0}.tif --legend speeds.csv --slope tobler --elevation {1}",
        "{1} --slope langmuir",
    ):
        fields = [
            shell.field(line.format(*names) + " --coords cell --from 0,0")
            for names in [
                ("metres", "metres_heights.tif"),
                ("metres", "stated.tif"),
                ("metres", "stated.asc"),
                ("feet", "compound.tif"),
                ("feet", "feet_heights.tif"),
            ]
        ]
        assert "taken as metres" in shell.said
        for field in fields[1:]:
            assert field == pytest.approx(fields[0], rel=1e-5)
    notes = Path("stated.tif.aux.xml")
    notes.write_text(notes.read_text().replace(">ft<", ">hPa<"))
    assert "'hPa', which is no known unit" in shell.run("info stated.tif --slope tobler", status=2)


def test_planar_degrees_have_neither_grades_nor_speeds(shell):
    raster("map.tif", [[1, 1]], "-a_srs EPSG:4326 -a_ullr 0 1 2 0")
    Path("speeds.csv").write_text("class,speed\n1,5\n")
    for option in "--slope tobler", "--slope none --max-grade 1", "--legend speeds.csv":
        assert "--planar measures" in shell.run(f"info map.tif --planar {option}", status=2)


def test_a_mask_may_be_on_another_grid(shell):
    marks = np.random.default_rng(2).random((12, 15)) < 0.3
    raster("coarse.tif", marks, "-a_srs EPSG:32633 -a_ullr 499020 5004520 505020 4999720")
    run(
        "gdalwarp -q -te 500000 5000000 506000 5004000 -tr 100 100 -dstnodata 0 coarse.tif near.tif"
    )
    assert np.array_equal(shell.covered("coarse.tif"), read("near.tif") == 1)
    marks = np.zeros((5 * HEIGHT, 5 * WIDTH))
    marks[50, 104] = 1
    raster("fine.tif", marks, UTM)
    assert np.argwhere(shell.covered("fine.tif")).tolist() == [[10, 20]]


def test_polygons_take_the_nodes_of_a_graph_in_another_system(shell):
    layer("area.gpkg", [f"POLYGON(({at((0, 0), (30, 0), (30, 40), (0, 40), (0, 0))}))"])
    Path("edges.csv").write_text("from,to,cost\na,b,5\nb,c,7\n")
    Path("nodes.csv").write_text("id,lon,lat\na,15.01,45.17\nb,15.03,45.17\nc,15.05,45.17\n")
    assert shell.field("edges.csv --nodes nodes.csv --sources area.gpkg").tolist() == [0, 0, 7]


def test_a_grid_without_a_position_takes_shapes_in_cells(shell):
    Path("room.txt").write_text("....\n....\n....\n")
    layer("wall.shp", ["LINESTRING Z(2 0 9,2 1 9)"])
    walls = np.isinf(shell.field("room.txt --burn wall.shp=wall --from 0,0"))
    assert np.argwhere(walls).tolist() == [[0, 2], [1, 2]]


def test_barns_stand_only_in_allowed_polygons(shell):
    layer("plots.gpkg", [f"POLYGON(({at((10, 10), (20, 10), (20, 15), (10, 15), (10, 10))}))"])
    run("ogr2ogr -q -t_srs EPSG:4326 plots.geojson plots.gpkg")
    Path("farms.csv").write_text("x,y\n50,30\n")
    shell.run("site map.tif farms.csv --allowed plots.geojson --coords cell --sites sites.csv")
    (site,) = np.genfromtxt("sites.csv", delimiter=",", names=True, ndmin=1)
    assert (site["x"], site["y"]) == (19, 14)


@pytest.mark.parametrize("kind", ["Int16", "UInt16", "Float32"])
def test_an_alpha_band_marks_the_cells_without_data_in_any_type(shell, kind):
    raster("heights.tif", np.full((HEIGHT, WIDTH), 100), f"{UTM} -ot {kind} -a_nodata none")
    layer("park.gpkg", [f"POLYGON(({at((0, 0), (20, 0), (20, 10), (0, 10), (0, 0))}))"])
    run("gdalwarp -q -cutline park.gpkg -dstalpha heights.tif clipped.tif")
    for land in ("clipped.tif", "map.tif --elevation clipped.tif"):
        field = shell.field(f"{land} --slope none --coords cell --from 0,0")
        assert np.isfinite(field).sum() == 200


def test_a_field_of_speeds_is_never_taken_for_costs(shell):
    layer("road.gpkg", [f"LINESTRING({at((0.5, 0.5), (59.5, 0.5))})"], speed=[36])
    line = "map.tif --coords cell --from 0,0 --burn road.gpkg=speed"
    assert "say =speed:km/h" in shell.run(f"field {line} --slope tobler", status=2)
    assert shell.field(f"{line}:km/h --slope tobler")[0, -1] == pytest.approx(590)
    assert "langmuir" in shell.run(f"field {line}:km/h --slope langmuir", status=2)
    assert "costs are seconds" in shell.run(f"field {line}:km/h", status=2)


def test_a_table_of_speeds_serves_without_the_burn_that_its_words_are_for(shell):
    Path("speeds.csv").write_text("class,speed\n1,3.6\ntrack,20\n")
    line = "map.tif --legend speeds.csv --coords cell --from 0,0"
    assert shell.field(line)[0, 1] == pytest.approx(100)
    Path("speeds.csv").write_text("class,speed\n2,3.6\nother,1\nwater,0\n")
    assert "words cannot match" in shell.run(f"field {line}", status=2)


@pytest.mark.parametrize("title", ["start_cost (min)", "start_cost_hours"])
def test_start_costs_in_another_unit_than_the_maps_seconds_are_refused(shell, title):
    Path("clinics.csv").write_text(f"x,y,{title}\n500050,5003950,10\n")
    assert "seconds" in shell.run("field map.tif --slope tobler --sources clinics.csv", status=2)


def test_a_river_that_is_a_wall_is_not_snapped_to_one_bank(shell):
    layer("river.gpkg", [f"LINESTRING({at((30.5, 0), (30.5, 40))})"])
    line = "field map.tif --burn river.gpkg=wall --sources river.gpkg --snap 200"
    assert "in place of a wall" in shell.run(line, status=1)


def test_on_a_point_set_a_place_is_not_moved_to_another_point(shell):
    Path("farms.csv").write_text("id,x,y\nA,0,0\nB,1000,0\n")
    Path("clinic.csv").write_text("id,x,y\nC,300,400\n")
    answer = json.loads(shell.run("matrix farms.csv farms.csv clinic.csv --json"))
    assert np.ravel(answer["costs"]) == pytest.approx([500, np.hypot(700, 400)])
    assert "--snap" in shell.run("field farms.csv --sources clinic.csv", status=2)
    assert shell.field("farms.csv --sources clinic.csv --snap 600") == pytest.approx([0, 1000])


@pytest.mark.parametrize("pricing", ["--slope tobler", "--legend speeds.csv"])
def test_grades_and_speeds_are_refused_where_a_map_without_a_system_may_be_degrees(shell, pricing):
    Path("speeds.csv").write_text("class,speed\n1,3.6\n")
    raster("bare.tif", np.ones((2, 2)), "-a_ullr 15 45.002 15.002 45")
    line = f"path bare.tif {pricing} --from 15.0005,45.0005 --to 15.0005,45.0015 --json"
    assert "--coords lonlat" in shell.run(line, status=2)
    assert 75 < json.loads(shell.run(f"{line} --coords lonlat"))["cost"] < 112
