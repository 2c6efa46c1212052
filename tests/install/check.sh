#!/usr/bin/env bash
# Usage: check.sh BUILD_FOLDER
# Installs a finished build, moves it, and uses it in each of the ways that an outside program can.
set -euo pipefail
build=$(realpath "$1")
root=$(realpath "$(dirname "$0")/../..")
consumer=$root/tests/install/consumer
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect TEXT COMMAND...: the command's output holds the text.
expect() {
    local output
    output=$("${@:2}" 2>&1) || true
    if [[ $output != *"$1"* ]]; then
        printf '%s\nshould print %s, but printed:\n%s\n' "${*:2}" "$1" "$output" >&2
        exit 1
    fi
}

# consume WAY [CMAKE_FLAG...]: builds the outside project into the folder WAY, and runs its routes.
consume() {
    cmake -S "$consumer" -B "$1" -G Ninja -DWAY="$1" -DWAYFIELD_SOURCE="$root" "${@:2}" \
        --no-warn-unused-cli >/dev/null
    cmake --build "$1" -- --quiet
    expect 8.071068 "$1/route"
    expect 8.071068 "$1/route_shared"
}

cmake --install "$build" --prefix "$work/first" >/dev/null
mv first prefix
prefix=$work/prefix
libraries=$(dirname "$(find "$prefix" -name libwayfield.a)")
gdal_create -q -outsize 5 3 -burn 2 -a_srs EPSG:32633 -a_ullr 0 90 150 0 costs.tif

echo "The program finds its modules, and has a manual page"
expect '"reached"' "$prefix/bin/wayfield" field costs.tif --from 15,15 --out field.tif \
    --picture field.png --json
expect .TH cat "$prefix/share/man/man1/wayfield.1"

echo "The shared libraries export what the headers declare; all symbols begin with wf_"
cat "$prefix"/include/wayfield/*.h | tr '\n' ' ' | grep -oP '(?<!define )WF_API [^;(#]*?\Kwf_\w+(?=\()' |
    sort >declared
nm -D --defined-only --format=just-symbols "$libraries"/libwayfield{,_io}.so | sort | diff declared -
nm -g --defined-only --format=just-symbols "$libraries"/libwayfield{,_io}.a >global
if grep -v '^wf_' global; then
    echo "These symbols of the static libraries could clash with a program's own" >&2
    exit 1
fi

echo "The headers compile alone and together, as C and as C++"
strict=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$prefix/include")
for header in "$prefix"/include/wayfield/*.h; do
    echo "#include <wayfield/$(basename "$header")>" | tee -a all.h >one.h
    echo "int main(void);" | tee -a all.h >>one.h # ISO C wants more than macros
    gcc -x c -std=c11 "${strict[@]}" one.h all.h
    g++ -x c++ -std=c++11 "${strict[@]}" one.h all.h
done

echo "The CMake package"
consume package -DCMAKE_PREFIX_PATH="$prefix"
expect drawn package/load costs.tif costs.svg
expect drawn package/load_shared costs.tif costs.pdf

echo "pkg-config"
export PKG_CONFIG_PATH=$libraries/pkgconfig
read -ra flags <<<"$(pkg-config --cflags --libs wayfield)"
g++ -x c++ "$consumer/route.c" "${flags[@]}" -Wl,-rpath,"$libraries" -o route
expect 8.071068 ./route

echo "The whole C programs in the README and the manual"
mkdir manual && ln -s "$root/examples" manual/examples
awk '/^```/ { block = $0 == "```c" ? "manual/" NR ".c" : ""; next } block { print >block }' \
    <(find "$root" "$root/docs" -maxdepth 1 -name '*.md' -exec cat {} +)
read -ra flags <<<"$(pkg-config --cflags --libs wayfield_io)"
for source in manual/*.c; do
    grep -qs '^int main' "$source" || continue
    gcc -Wall -Wextra -Werror "$source" "${flags[@]}" -Wl,-rpath,"$libraries" -o manual/program
    (cd manual && ./program)
done

echo "pkg-config, with only the static libraries"
rm "$libraries"/libwayfield{,_io}.so
read -ra flags <<<"$(pkg-config --static --cflags --libs wayfield_io)"
gcc "$consumer/load.c" "${flags[@]}" -Wl,-rpath,"$libraries" -o load
expect 5x3 ./load costs.tif

echo "FetchContent"
consume fetch
expect drawn fetch/load costs.tif costs.png

echo "add_subdirectory, with no library to be found"
consume subdirectory -DCMAKE_FIND_ROOT_PATH="$work/nothing" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON \
    -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
expect libgdal-dev subdirectory/load costs.tif
expect "libcairo2-dev and libpango1.0-dev" subdirectory/load "$root/examples/maze.txt" maze.png

echo "The Debian package"
cpack --config "$build/CPackConfig.cmake" -B deb >cpack.log 2>&1 || { cat cpack.log; exit 1; }
expect libpangocairo dpkg-deb --field deb/wayfield_*.deb Depends
expect libpng dpkg-deb --field deb/wayfield_*.deb Depends
dpkg-deb --extract deb/wayfield_*.deb unpacked
expect '"reached"' unpacked/usr/bin/wayfield field costs.tif --from 15,15 --out field.tif \
    --picture field.png --json

echo "A program that has lost its Cairo module says what it needs"
rm "$(find unpacked -name 'libwayfield_cairo*')"
expect "libcairo2-dev and libpango1.0-dev" unpacked/usr/bin/wayfield info costs.tif --picture costs.png
