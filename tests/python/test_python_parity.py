"""Python and the command line give the same files and pictures."""

import pickle
import subprocess
from pathlib import Path

import pytest

import wayfield

ROWS = "2 2 2 3 3 3\n2 9 -9 3 4 3\n2 9 -9 -9 4 3\n2 2 2 2 -9 -9\n2 2 2 2 -9 5\n"
HEADER = "ncols 6\nnrows 5\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\nNODATA_value -9\n"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("map.asc").write_text(HEADER + ROWS)
    subprocess.check_call(["gdal_translate", "-q", "-a_srs", "EPSG:32633", "map.asc", "map.tif"])
    Path("farms.csv").write_text("id,col,row,herd\na,0,0,3\nb,5,0,1\nc,0,4,2\nd,2,1,4\n")
    Path("trips.csv").write_text("sx,sy,gx,gy\n0,0,5,2\n0,4,5,4\n3,3,3,0\n")
    Path("towns.csv").write_text("id,x,y,weight\np,0,0,1\nq,40,0,7\nr,40,30,2\ns,90,9,3\n")
    Path("roads.csv").write_text("from,to,cost,oneway\np,q,4,0\nq,r,3,1\nr,s,6,0\ns,p,9,0\n")


@pytest.fixture
def same_files(program):
    """Runs a command with an output for each writer, named by its option and ending."""

    def check(line, **writers):
        outputs = [word for name in writers for word in (f"--{name.split('_')[0]}", file(name))]
        done = subprocess.run([program, *line.split(), *outputs], capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        for name, write in writers.items():
            write(f"python-{file(name)}")
            assert Path(f"python-{file(name)}").read_bytes() == Path(file(name)).read_bytes(), name

    def file(name):
        return name.replace("_", ".")

    return check


@pytest.mark.parametrize("goals", [[(2, 5)], [(4, 5)], [(4, 5), (4, 3), (2, 5)]])
@pytest.mark.parametrize("ending", ["csv", "geojson"])
def test_a_route(same_files, goals, ending):
    grid = wayfield.load("map.tif", coords="cell")
    route = grid.path((0, 0), goals)
    ends = " ".join(f"--to {column},{row}" for row, column in goals)
    same_files(
        f"path map.tif --coords cell --from 0,0 {ends}",
        picture_png=route.picture().save,
        **{f"out_{ending}": lambda path: grid.write_routes(path, route)},
    )


def test_a_batch_on_an_inflated_copy(same_files):
    grid = wayfield.load("map.tif", coords="cell").inflate(1, reach=15)
    grid = pickle.loads(pickle.dumps(grid))
    routes = grid.paths(*grid.read_queries("trips.csv")[:2], shape="turns")
    same_files(
        "batch map.tif trips.csv --coords cell --radius 1 --reach 15",
        picture_png=routes.picture().save,
        out_csv=lambda path: grid.write_routes(path, routes),
    )


def test_a_field_with_a_scale_bar(same_files):
    grid = wayfield.load("map.tif")
    field = grid.field([(0, 0), (1, 2)], direction="to", snap=10)
    same_files(
        "field map.tif --from 500005,4000045 --from 500025,4000035 --direction to --snap 10",
        picture_png=field.picture().save,
        out_tif=lambda path: grid.write_values(path, field.distances),
        nearest_npy=lambda path: grid.write_labels(path, field.nearest, "source"),
        directions_csv=field.write_directions,
    )


def siting_writers(on, siting):
    return {
        "picture_png": siting.picture().save,
        "out_csv": siting.write_assignments,
        "sites_geojson": siting.write_sites,
        "routes_csv": siting.write_routes,
        "catchments_csv": lambda path: on.write_labels(path, siting.catchments(), "site"),
    }


@pytest.mark.parametrize(
    "options",
    [{"snap": 10}, {"objective": "cover", "within": 25}, {"objective": "max", "snap": 10}, {}],
)
def test_a_siting(same_files, options):
    grid = wayfield.load("map.tif", coords="cell")
    farms = grid.read_farms("farms.csv", columns={"x": "col", "y": "row", "weight": "herd"})
    flags = " ".join(f"--{name} {value}" for name, value in options.items())
    columns = "--column x=col --column y=row --column weight=herd"
    same_files(
        f"site map.tif farms.csv --coords cell -p 2 {columns} {flags}",
        **siting_writers(grid, grid.site(farms, 2, **options)),
    )


@pytest.mark.parametrize("network", [False, True])
def test_a_siting_among_the_weighted_nodes_of_a_copy(same_files, network):
    graph = wayfield.load("roads.csv", nodes="towns.csv") if network else wayfield.load("towns.csv")
    graph = pickle.loads(pickle.dumps(graph))
    line = "site roads.csv --nodes towns.csv -p 2" if network else "site towns.csv -p 2"
    same_files(line, **siting_writers(graph, graph.site(barns=2)))


def test_a_farm_and_a_barn_that_could_both_go_to_either_side_of_a_wall(same_files):
    Path("wall.txt").write_text("..##..\n..##..\n")
    Path("farm.csv").write_text("x,y\n2,0\n")
    Path("barn.csv").write_text("x,y\n3,1\n")
    grid = wayfield.load("wall.txt")
    siting = grid.site([(0, 2)], 0, existing=[(1, 3)], snap=2)
    assert (siting.farms.tolist(), siting.sites.tolist()) == ([[0, 1]], [[1, 1]])
    same_files(
        "site wall.txt farm.csv --existing barn.csv -p 0 --snap 2", out_csv=siting.write_assignments
    )


@pytest.mark.parametrize(
    ("start", "goal", "radius", "hint"),
    [
        ((0, 2), (0, 0), 0, "on a wall"),
        ((4, 4), (1, 1), 1, "on a wall"),
        ((4, 4), (1, 2), 1, "within --radius of a wall"),
        ((0, 0), (4, 4), 0, "two walls' corners; --corners always allows it"),
    ],
)
def test_a_hint(program, start, goal, radius, hint):
    Path("fence.txt").write_text("..#..\n.#...\n#....\n.....\n.....\n")
    route = wayfield.load("fence.txt").inflate(radius).path(start, goal)
    as_keywords = hint.replace("--corners always", 'corners="always"').replace("--", "")
    assert route.hint().endswith(as_keywords)
    line = f"path fence.txt --from {start[1]},{start[0]} --to {goal[1]},{goal[0]} --radius {radius}"
    assert hint in subprocess.run([program, *line.split()], capture_output=True, text=True).stdout


def test_no_hint_where_the_status_says_it_all():
    grid = wayfield.Grid.from_walls([[0, 0, 1, 0]])
    graph = wayfield.Graph.from_edges([0], [1])
    graph.block(1)
    routes = grid.path((0, 0), (0, 1)), grid.path((0, 0), (0, 3)), graph.path(0, 1)
    assert [route.status for route in routes] == ["found", "no_path", "goal_blocked"]
    assert [route.hint() for route in routes] == [None] * 3
