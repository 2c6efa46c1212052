"""Only src/base/platform knows the system, so that a port supplies that folder alone."""

import re
import subprocess
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[2] / "src"
ISO_HEADERS = """assert ctype errno fenv float inttypes limits locale math setjmp signal stdalign
    stdarg stdatomic stdbool stddef stdint stdio stdlib string time"""
SYSTEM_HEADERS = "dirent dlfcn fcntl iconv pthread sched strings sys/mman sys/stat unistd"
LIBRARY_HEADER = re.compile(
    r"wayfield/.*|immintrin|png|zlib|yaml|jansson|gdal.*|cpl_.*|ogr_.*|cairo.*|pango/.*|fontconfig/.*"
    r"|expat|bzlib|protobuf-c/.*"
)
COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.S)
CALL = re.compile(r"(?<![\w.])(?<!->)([a-z]\w*) ?\(")


def declared_by(headers: str, *flags: str) -> set[str]:
    """The functions and macros that these headers declare under these flags of the compiler."""
    text = "".join(f"#include <{header}.h>\n" for header in headers.split())
    command = ["cc", "-E", "-P", "-dD", *flags, "-"]
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return set(CALL.findall(output))


@pytest.fixture(scope="module")
def system_functions() -> set[str]:
    """What POSIX and GNU add to ISO C."""
    everything = declared_by(f"{ISO_HEADERS} {SYSTEM_HEADERS}", "-D_GNU_SOURCE")
    keywords = {"if", "for", "while", "switch", "return", "sizeof"}
    return everything - declared_by(ISO_HEADERS, "-std=c17") - keywords


def system_uses(text: str, functions: set[str]) -> set[str]:
    """The system's headers and functions that a source uses."""
    headers = {
        f"<{name}.h>"
        for name in re.findall(r"#\s*include <(.*)\.h>", text)
        if name not in ISO_HEADERS.split() and not LIBRARY_HEADER.fullmatch(name)
    }
    code = COMMENT_OR_LITERAL.sub(" ", text)
    own = re.findall(r"^(?:static|WF_INLINE) [^(=]*?(\w+)\(", code, re.M)
    return headers | (set(CALL.findall(code)) & functions) - set(own)


def test_the_check_tells_the_system_from_iso_c(system_functions):
    text = """#include <unistd.h>\n#include <string.h>\nstatic int link(void);
        /* fork() */ x = memmem(strchr(a, '('), "open()") + file->read(link()) + getpid();"""
    assert system_uses(text, system_functions) == {"<unistd.h>", "memmem", "getpid"}


def test_only_the_platform_folder_uses_the_system(system_functions):
    uses = {
        path.relative_to(SOURCES).as_posix(): system_uses(path.read_text(), system_functions)
        for path in SOURCES.rglob("*.[ch]")
    }
    assert "<pthread.h>" in uses["base/platform/threads.h"]
    outside = {name: used for name, used in uses.items() if not name.startswith("base/platform/")}
    assert {name: used for name, used in outside.items() if used} == {}
