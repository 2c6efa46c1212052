"""GRASS GIS as a peer: its modules, on rasters that it has imported beforehand."""

import os
import time

import numpy as np
import rasterio
from race import Entrant, Run, output_of


class Grass:
    """A GRASS database on the grid of a GeoTIFF, which it knows as `map`."""

    def __init__(self, folder, raster):
        output_of("grass", "-c", raster, "-e", folder / "location")
        self._folder, home = folder, output_of("grass", "--config", "path").strip()
        (folder / "rc").write_text(
            f"GISDBASE: {folder}\nLOCATION_NAME: location\nMAPSET: PERMANENT\n"
        )
        libraries = os.pathsep.join(filter(None, [f"{home}/lib", os.getenv("LD_LIBRARY_PATH")]))
        settings = [f"GISBASE={home}", f"GISRC={folder / 'rc'}", f"LD_LIBRARY_PATH={libraries}"]
        self._env, self._home = ["env", *settings], home
        self.run("r.in.gdal", f"input={raster}", "output=map")
        self.run("r.mapcalc", "expression=zero = 0.0")

    def run(self, module, *words):
        output_of(*self._env, f"{self._home}/bin/{module}", "--overwrite", "--quiet", *words)

    def field(self, module, start, knights):
        """An entrant that makes the raster `field`, with room to keep all of it in memory."""
        inputs = ["elevation=map", "friction=zero"] if module == "r.walk" else ["input=map"]
        words = [*inputs, "output=field", "start_coordinates={},{}".format(*start), "memory=4000"]

        def run(_):
            began = time.monotonic()
            self.run(module, *words, *["-k"] * knights)
            return Run(time.monotonic() - began, np.zeros(1))

        return Entrant(run, model="grass")

    def last_field(self):
        path = self._folder / "field.tif"
        self.run("r.out.gdal", "-c", "input=field", f"output={path}", "type=Float64")
        return read_raster(path, np.inf)


def read_raster(path, missing):
    with rasterio.open(path) as raster:
        return raster.read(1, masked=True).astype(float).filled(missing)
