"""The real programs of the corpus, each about a second long on two quiet CPUs.

Each is a line of bash, run in an empty folder, with the folder of inputs.py in $IN. Each is told
how many threads to use, so that a quota does not change what it does.
"""
from typing import NamedTuple

from inputs import AS_DATABASE_OWNER, POSTGRES

JVM = "-J-XX:-UseContainerSupport"
GIT = "git --git-dir=$IN/repository/.git"

PYTHON_THREADS = """
import collections, concurrent.futures, pathlib, sys, zlib
def digest(path):
    text = path.read_bytes()
    return collections.Counter(text.split()), zlib.compress(text)
with concurrent.futures.ThreadPoolExecutor(4) as pool:
    list(pool.map(digest, sorted(pathlib.Path(sys.argv[1]).glob("*.txt")) * 3))
"""

PYTHON_POOL = """
import ast, glob, multiprocessing, os
def nodes(path):
    return sum(1 for _ in ast.walk(ast.parse(open(path, "rb").read())))
with multiprocessing.get_context("fork").Pool(2) as pool:
    pool.map(nodes, sorted(glob.glob(os.path.dirname(os.__file__) + "/*.py"))[:110] * 2, 2)
"""

PYTHON_SERVER = """
(echo $BASHPID; exec python3 -u -m http.server -b 127.0.0.1 -d $IN/text 0) | {
    read server; trap "kill $server" EXIT; read _ _ _ _ _ port _
    curl -sSf --fail-early "http://127.0.0.1:$port/page?[1-1400]"
}
exit ${PIPESTATUS[1]}
"""

NODE_POOL = """
const fs = require("fs/promises"), gzip = require("util").promisify(require("zlib").gzip);
async function pack(first) {
    for (let n = first; n < 800; n += 8)
        await gzip(await fs.readFile(`${process.argv[1]}/${n % 200}.txt`));
}
for (let first = 0; first < 8; first++) pack(first);
"""

SQLITE = """
CREATE TABLE lines(line TEXT);
.import $IN/text/medium lines
.import $IN/text/small lines
.import $IN/text/small lines
CREATE INDEX by_line ON lines(line);
SELECT substr(line, 1, 5), count(*) FROM lines GROUP BY 1 ORDER BY 2 DESC LIMIT 10;
"""

POSTGRES_SERVER = f"""
programs={POSTGRES}
(echo $BASHPID; exec {AS_DATABASE_OWNER} $programs/postgres -D $IN/database/data -k $PWD \\
    -c listen_addresses= -c fsync=off -c jit=off -c shared_buffers=16MB 2>&1) | {{
    read server; trap "kill $server; cat" EXIT; grep -q "ready to accept"
    {AS_DATABASE_OWNER} $programs/pgbench -h $PWD -n -c 3 -t 280 -f $IN/database/query.sql postgres
}}
"""


class Program(NamedTuple):
    name: str
    script: str

    @property
    def command(self) -> list[str]:
        return ["bash", "-o", "pipefail", "-c", self.script]


PROGRAMS = [Program(*each) for each in [
    ("make-j2", "make -j2 -f $IN/c/Makefile CFLAGS='-w -O2'"),
    ("make-j6", "make -j6 -f $IN/c/Makefile CFLAGS='-w -O1 -g'"),
    ("ninja", "ninja -j3 -f $IN/c/build.ninja"),

    ("pigz", "pigz -p2 -c $IN/text/large"),
    ("zstd", "zstd -T2 -7 -c $IN/text/large"),
    ("xz", "xz -T2 -1 --block-size=1MiB -c $IN/text/medium"),
    ("lbzip2", "lbzip2 -n2 -c $IN/text/medium $IN/text/medium"),

    ("sort", "sort --parallel=2 -S 400M -k2 $IN/text/large $IN/text/large"),
    ("pipe-balanced", "gzip -1 <$IN/text/large | gzip -d | gzip -1 | cksum"),
    ("pipe-lopsided", "seq 3000000 | tr 0-4 a-e | gzip | cksum"),
    ("pipe-words",
     r"tr ' ' '\n' <$IN/text/medium | sort --parallel=1 -S 200M | uniq -c | sort --parallel=1 -rn"),
    ("xargs", "ls $IN/repository/*.txt | xargs -P2 -n2 xz -T1 -2 -c"),

    ("python-threads", f"python3 -c '{PYTHON_THREADS}' $IN/repository"),
    ("python-pool", f"python3 -c '{PYTHON_POOL}'"),
    ("python-server", PYTHON_SERVER),

    ("node-pool", f"node -e '{NODE_POOL}' $IN/repository"),
    ("node-gc", "node /usr/share/nodejs/acorn/bin/acorn --ecma2020 --locations --silent "
     "/usr/share/nodejs/typescript/lib/tsc.js"),

    ("jdeps", f"jdeps {JVM} -verbose:class -m java.net.http"),
    ("javac", f"javac {JVM} -d . $IN/java/*.java"),
    ("javadoc", f"javadoc {JVM} -quiet -private -Xdoclint:none -d . $IN/java/*.java"),

    ("sqlite", f"sqlite3 -bail -cmd 'PRAGMA synchronous=OFF' lines.db <<<\"{SQLITE}\""),
    ("postgres", POSTGRES_SERVER),

    ("git-pack", f"{GIT} pack-objects --all --threads=2 --stdout </dev/null"),
    ("git-grep", f"{GIT} grep --threads=2 -cE 'e[a-z]+t [a-z]+s .*k ' "
     "main~{0..9} main~{0..9} main~{0..5}"),
    ("ripgrep", r"rg -j2 --no-ignore -n -r '$2 $1' '(\w+) (\w+s)\b' "
     + "$IN/repository " * 20),
]]

# A third of them, drawn by lot. Nothing in the model may be tuned on these. One whose recordings
# have been studied leaves this set, and a new program of its kind takes its place.
HELD_OUT = {"make-j2", "lbzip2", "pipe-balanced", "python-pool", "node-gc", "javadoc", "sqlite",
            "ripgrep"}
