"""Usage: mutate.py SEEDS CORPUS.

Fills the folder CORPUS with the files in SEEDS and mutations of them, or with random bytes if there
is no such folder. A guided fuzzer's choices depend on addresses and timing; these never vary.
"""

import random
import sys
from pathlib import Path

COUNT = 6000
WORDS = [
    *(b"\n", b"\r\n", b"\t", b" ", b",", b";", b'"', b"#", b"[", b"]", b"{", b"}", b"\0", b"\xff"),
    *(b"0", b"-1", b"1e308", b"1e-320", b"nan", b"inf", b"65536", b"4294967296", b"2.0", b"null"),
]


def mutated(stream, data, seeds):
    at = stream.randrange(len(data) + 1)
    end = min(len(data), at + stream.choice([0, 1, 1, 2, 8, 40]))
    other = stream.choice(seeds)
    start = stream.randrange(len(other))
    replacements = [
        b"",
        data[at:end] * 2,
        stream.randbytes(max(1, min(end - at, 2))),
        stream.choice(WORDS),
        other[start : start + stream.randrange(1, 30)],
    ]
    return data[:at] + stream.choice(replacements) + data[end:]


def main(seed_folder, corpus):
    stream = random.Random(1)
    if seed_folder.is_dir():
        seeds = [path.read_bytes() for path in sorted(seed_folder.iterdir())]
    else:
        seeds = [stream.randbytes(stream.randrange(1, 400)) for _ in range(COUNT // 2)]
    corpus.mkdir(parents=True)
    for number in range(COUNT):
        data = seeds[number % len(seeds)]
        for _ in range(0 if number < len(seeds) else stream.randrange(1, 4)):
            data = mutated(stream, data, seeds)
        (corpus / f"{number:05}").write_bytes(data)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
