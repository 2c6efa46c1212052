"""Python and the command line give the same files and pictures."""

import json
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


@pytest.fixture
def same_report(program):
    """Compares sitings with the lines of JSON that a command prints."""

    def check(line, *sitings):
        command = [program, *line.split(), "--json", "--levels", "30,60"]
        done = subprocess.run(command, capture_output=True, text=True)
        for text, siting in zip(done.stdout.splitlines(), sitings, strict=True):
            told = json.loads(text)
            assert (told["status"], len(told["sites"])) == (siting.status, len(siting.sites))
            for name in "total", "bound", "mean", "worst", "mean_before", "worst_before":
                assert told[name] == pytest.approx(getattr(siting, name)), name
            for name in "opening_total", "skipped_farms", "skipped_weight", "unserved_weight":
                assert told.get(name, 0) == pytest.approx(getattr(siting, name)), name
            assert told["shares"] == pytest.approx(siting.shares([30, 60]))
            assert told["shares_before"] == pytest.approx(siting.shares_before([30, 60]))

    return check


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-p 2 --capacity 5", {"barns": 2, "capacities": 5}),
        ("--opening-cost 7", {"opening_costs": 7}),
        (
            "--objective fewest --within 50 --share 0.8",
            {"objective": "fewest", "within": 50, "share": 0.8},
        ),
    ],
)
def test_a_study_from_files_with_terms_and_names(same_files, same_report, flags, options):
    Path("farms.csv").write_text("id,x,y,weight,load\na,0,0,3,2\nb,5,0,1,4\nc,0,4,2,\nd,3,3,4,1\n")
    Path("barns.csv").write_text("id,x,y,capacity\nold,0,1,2\n")
    Path("land.csv").write_text(
        "id,x,y,capacity,opening_cost\nmill,4,0,4,9\nford,2,3,,30\ninn,0,3,6,\n"
    )
    grid = wayfield.load("map.tif", coords="cell")
    siting = grid.site("farms.csv", allowed="land.csv", existing="barns.csv", **options)
    assert siting.site_ids[-1] == "old"
    line = f"site map.tif farms.csv --coords cell --allowed land.csv --existing barns.csv {flags}"
    same_files(line, **siting_writers(grid, siting))
    same_report(line, siting)


def test_a_range_for_a_population_on_another_grid(same_files, same_report):
    header = "ncols 4\nnrows 2\nxllcorner 500000\nyllcorner 4000005\ncellsize 20\n"
    Path("people.asc").write_text(header + "8 4 12 4\n20 0 16 0\n")
    Path("barns.csv").write_text("x,y\n500005,4000045\n")
    grid = wayfield.load("map.tif")
    sitings = grid.site("people.asc", range(1, 4), existing="barns.csv", cut_off="skip")
    line = "site map.tif people.asc --existing barns.csv --cut-off skip -p"
    same_report(f"{line} 1-3", *sitings)
    same_files(f"{line} 1-3", curve_png=sitings.write_curve, out_csv=sitings.write_assignments)
    same_files(
        f"{line} 1-3 --levels 30,60",
        curve_csv=lambda path: sitings.write_curve(path, [30, 60]),
        sites_csv=sitings.write_sites,
    )
    alone = grid.site("people.asc", 2, existing="barns.csv", cut_off="skip")
    same_files(f"{line} 2", **siting_writers(grid, alone))


def test_a_table_of_costs(same_files, same_report):
    Path("od.csv").write_text("site,mill,ford,inn\na,10,50,\nb,40,10,60\nc,90,70,20\n")
    Path("farms.csv").write_text("id,weight\nc,9\na,2\nb,1\n")
    Path("barns.csv").write_text("id,capacity\nford,10\n")
    siting = wayfield.site_matrix("od.csv", 1, weights="farms.csv", existing=Path("barns.csv"))
    line = "site od.csv farms.csv --format matrix --existing barns.csv"
    same_files(line, out_csv=siting.write_assignments, sites_csv=siting.write_sites)
    same_report(line, siting)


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


def test_shapes_have_their_columns_under_the_titles_that_a_file_may_have():
    rows = [("a", 0, 1, 5), ("b", 3, 9, 2), ("c", 4, 2, 2)]
    features = [
        {
            "type": "Feature",
            "properties": {"Farm": name, "pop": people, "load_kg": load, "fid": 7 * x},
            "geometry": {"type": "Point", "coordinates": [x, 0]},
        }
        for name, x, people, load in rows
    ]
    layer = {"type": "FeatureCollection", "features": features}
    lines = [",".join(map(str, row)) + ",0\n" for row in rows]
    Path("row.csv").write_text("".join(["Farm,x,pop,load_kg,y\n", *lines]))
    for farms in layer, "row.csv":
        siting = wayfield.Grid.from_costs([[1] * 5]).site(farms, capacities=9)
        assert (siting.farm_ids, siting.total, siting.loads.tolist()) == (list("abc"), 5, [9])


def test_a_point_set_gains_its_candidates_and_barns(same_files):
    Path("plots.csv").write_text("name,x,y,opening_cost\nHill,38,9,5\nFord,80,9,7\nFar,0,90,1\n")
    Path("old.csv").write_text("name,x,y\nMill,-5,0\n")
    siting = wayfield.load("towns.csv").site(allowed=Path("plots.csv"), existing=Path("old.csv"))
    assert siting.site_ids == ["Hill", "Ford", "Mill"]
    same_files(
        "site towns.csv --allowed plots.csv --existing old.csv",
        out_csv=siting.write_assignments,
        sites_csv=siting.write_sites,
        routes_csv=siting.write_routes,
    )
