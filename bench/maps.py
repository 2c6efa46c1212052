"""Seeded maps and queries. A grid is booleans that are true on walls, or costs with inf on them."""

import numpy as np
import rasterio
from jobs import ARC, Job
from scipy import ndimage, sparse, spatial

import wayfield


def seeded(seed=1):
    return np.random.default_rng(seed)


def costs_of(cells):
    return np.where(cells, np.inf, 1.0) if cells.dtype == bool else cells


def grid_of(cells, **rules):
    build = wayfield.Grid.from_walls if cells.dtype == bool else wayfield.Grid.from_costs
    return build(cells, **rules)


def save_geotiff(path, cells, **profile):
    """By default with cells of 30 m."""
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 480_000, 0, -30, 5_200_000)}
    profile = (
        place | {"height": len(cells), "width": cells.shape[1], "dtype": cells.dtype} | profile
    )
    with rasterio.open(path, "w", "GTiff", count=1, **profile) as raster:
        raster.write(cells, 1)
    return path


def fractal(size, seed, coarsest=4):
    """Smooth noise from 0 to 1, with features of every size from `size / coarsest` down."""
    random = seeded(seed)
    heights = random.random((coarsest, coarsest), np.float32)
    while len(heights) < size:
        heights = ndimage.uniform_filter(heights.repeat(2, 0).repeat(2, 1), 3)
        heights += random.random(heights.shape, np.float32) * (coarsest / len(heights)) ** 0.8
    return (heights - heights.min()) / np.ptp(heights)


# ---- Weighted grids ----


def terrain(size, whole=True):
    costs = 1 + 99 * fractal(size, 2)
    return costs.round() if whole else costs


def land_cover(size, whole=True):
    heights = fractal(size, 3, coarsest=16)
    kinds = np.digitize(heights, np.quantile(heights[::4, ::4], np.arange(1, 6) / 6))
    costs = np.array([3, 1, 8, 2, 25, 5], np.float32)
    return (costs if whole else costs ** np.float32(0.97))[kinds]


def noise(size, whole=True):
    costs = 1 + 99 * seeded(4).random((size, size), np.float32)
    return costs.round() if whole else costs


def hills(size, smoothing=2):
    """Heights in metres for cells of 30 m, mirrored beyond 1024. Along a row the mean grade is 0.2,
    as in canyon country, and without smoothing it is 0.5 and changes at every cell."""
    heights = ndimage.gaussian_filter(2500 * fractal(1024, 6) + 1, smoothing)
    return np.pad(heights, (0, max(size - 1024, 0)), "symmetric")[:size, :size]


WEIGHTED = {"terrain": terrain, "land cover": land_cover, "noise": noise}


# ---- Uniform grids ----


def scatter(size, share):
    return seeded(5).random((size, size), np.float32) < share


def caves(size):
    heights = fractal(size, 6, coarsest=16)
    return heights > np.quantile(heights, 0.68)


def town(size):
    """Rectangular buildings on about a quarter of the ground."""
    walls, random = np.zeros((size, size), bool), seeded(7)
    for _ in range(size * size // 1600):
        (row, column), (height, width) = random.integers(size, size=2), random.integers(4, 40, 2)
        walls[row : row + height, column : column + width] = True
    return walls


def rooms(size, room):
    """Square rooms, with a door in four walls out of five."""
    walls, random = np.zeros((size, size), bool), seeded(8)
    walls[::room] = walls[:, ::room] = True
    corners = np.mgrid[0:size:room, 0:size:room].reshape(2, -1)
    for side in (walls, walls.T):
        rows, columns = corners[:, random.random(corners.shape[1]) < 0.8]
        side[rows, columns + random.integers(1, room, len(rows))] = False
    return walls


def maze(size, corridor):
    """A maze without loops, dug depth first."""
    count, random = size // (corridor + 1), seeded(9)
    walls = np.ones((2 * count + 1, 2 * count + 1), bool)
    walls[1, 1], trail = False, [(1, 1)]
    while trail:
        y, x = trail[-1]
        around = [(y + 2, x), (y - 2, x), (y, x + 2), (y, x - 2)]
        if undug := [p for p in around if min(p) > 0 and max(p) < len(walls) and walls[p]]:
            row, column = undug[random.integers(len(undug))]
            walls[row, column] = walls[(y + row) // 2, (x + column) // 2] = False
            trail.append((row, column))
        else:
            trail.pop()
    widths = np.resize([1, corridor], len(walls))
    return walls.repeat(widths, 0).repeat(widths, 1)


def spiral(size):
    """One corridor, a cell wide, from the top left corner to the middle."""
    lines = np.minimum(np.arange(size), np.arange(size)[::-1])
    walls = np.minimum.outer(lines, lines) % 2 == 1
    rings = np.arange(size // 2 - 2)
    walls[rings + 1, rings] ^= True
    return walls


UNIFORM = {
    "town": lambda: town(1024),
    "caves": lambda: caves(1024),
    "rooms of 32": lambda: rooms(512, 32),
    "rooms of 8": lambda: rooms(512, 8),
    "maze of 8": lambda: maze(512, 8),
    "10% scatter": lambda: scatter(512, 0.1),
    "35% scatter": lambda: scatter(512, 0.35),
}


# ---- Queries ----


def mainland(cells):
    """The nodes of a grid's largest region."""
    labels, _ = ndimage.label(np.isfinite(costs_of(cells)))
    return np.flatnonzero(labels == np.bincount(labels.ravel())[1:].argmax() + 1)


def scenario(cells, count, **rules):
    """A job of random queries that all have a route."""
    return Job(cells, rules=rules).ask(seeded().choice(mainland(cells), (count, 2)))


def far_ends(cells):
    """A start and a goal near opposite corners, as (row, column)."""
    points = np.column_stack(np.divmod(mainland(cells), cells.shape[1]))
    corners = np.array([[0.05, 0.1], [0.95, 0.85]]) * cells.shape
    return [tuple(points[((points - corner) ** 2).sum(1).argmin()]) for corner in corners]


def short_hops(cells, count):
    """Queries whose ends are free, five columns apart and in the middle 60x60 cells of a grid."""
    offsets = seeded().integers(-30, 25, (4 * count, 2))
    job = Job(cells)
    starts = job.node(offsets + len(cells) // 2)
    queries = np.column_stack([starts, starts + 5])
    return job.ask(queries[np.isfinite(costs_of(cells.ravel()[queries])).all(1)][:count])


# ---- Graphs ----


def network(positions, tails, heads, costs, count):
    """A job of random queries within the largest strongly connected part of a graph."""
    arcs = np.empty(len(costs), ARC)
    arcs["from"], arcs["to"], arcs["cost"] = tails, heads, costs
    links = sparse.csr_array((np.ones(len(arcs)), (tails, heads)), (len(positions),) * 2)
    _, parts = sparse.csgraph.connected_components(links, connection="strong")
    joined = np.flatnonzero(parts == np.bincount(parts).argmax())
    return Job(positions=positions, arcs=arcs).ask(seeded().choice(joined, (count, 2)))


def roads(side, count):
    """Crossings on a shaken lattice, with 2.8 two-way streets each and faster main roads."""
    random = seeded(10)
    nodes = np.arange(side * side).reshape(side, side)
    places = np.column_stack(np.divmod(nodes.ravel(), side)) + random.random((nodes.size, 2)) * 0.8
    tails = np.concatenate([nodes[:, :-1], nodes.T[:, :-1]])
    heads = np.concatenate([nodes[:, 1:], nodes.T[:, 1:]])
    main = np.broadcast_to(np.arange(2 * side)[:, None] % 25 == 0, tails.shape)
    kept = main | (random.random(tails.shape) < 0.7)
    tails, heads, main = tails[kept], heads[kept], main[kept]
    costs = spatial.minkowski_distance(places[tails], places[heads])
    costs *= np.where(main, 1, random.uniform(1.3, 2.5, len(costs)))
    return network(places, np.r_[tails, heads], np.r_[heads, tails], np.r_[costs, costs], count)


def city(side, count):
    """Streets as map data has them: most nodes are bends, and few roads leave each district."""
    random = seeded(11)
    nodes = np.arange(side * side).reshape(side, side)
    places = np.column_stack(np.divmod(nodes.ravel(), side)) + random.random((nodes.size, 2)) * 0.6
    tails = np.concatenate([nodes[:, :-1], nodes.T[:, :-1]])
    heads = np.concatenate([nodes[:, 1:], nodes.T[:, 1:]])
    line, step = np.indices(tails.shape)
    line %= side
    # Districts are 12 crossings wide, and towns 96. Only main roads and highways leave them.
    main, highway = line % 12 == 5, line % 48 == 29
    kept = main | ((random.random(tails.shape) < 0.7) & (step % 12 != 11))
    kept &= highway | (step % 96 != 95)
    pace = np.select([highway, main], [1, 1.6], random.uniform(2.5, 3.5, tails.shape))[kept]
    tails, heads = tails[kept], heads[kept]
    for _ in range(2):
        bent = random.random(len(tails)) < 0.9
        bends = len(places) + np.arange(bent.sum())
        middles = (places[tails[bent]] + places[heads[bent]]) / 2
        places = np.r_[places, middles + random.normal(0, 0.05, middles.shape)]
        beyond = heads[bent]
        heads[bent] = bends
        tails, heads, pace = np.r_[tails, bends], np.r_[heads, beyond], np.r_[pace, pace[bent]]
    costs = np.ceil(100 * pace * spatial.minkowski_distance(places[tails], places[heads]))
    return network(places, np.r_[tails, heads], np.r_[heads, tails], np.r_[costs, costs], count)
