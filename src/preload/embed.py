"""Usage: embed.py LUA_DIRECTORY OUTPUT DEPFILE

Writes the Lua files that a game ships as the C table of lua_files.h. This is Python because Meson
is: a host that embeds Lua, or compiles for another machine, need not have an interpreter.
"""
import sys
from pathlib import Path

NOT_SHIPPED = ("utility/tune.lua", "utility/tune/")


def c_array(index, text):
    # Bytes, because compilers limit the length of a string.
    rows = (",".join(map(str, text[at : at + 32])) for at in range(0, len(text), 32))
    return f"static const unsigned char text{index}[] = {{\n" + ",\n".join(rows) + "};\n"


def c_source(root, names):
    parts = ['#include "preload/lua_files.h"\n']
    parts += [c_array(i, (root / name).read_bytes() + b"\n") for i, name in enumerate(names)]
    parts.append("const ut_lua_file ut_lua_files[] = {\n")
    for i, name in enumerate(names):
        module = name[: -len(".lua")].replace("/", ".")
        parts.append(f'{{"{module}", "@{name}", text{i}, sizeof text{i}}},\n')
    parts.append("{NULL, NULL, NULL, 0}};\n")
    return "".join(parts)


def depfile(output, paths):
    return output + ": " + " ".join(path.as_posix().replace(" ", "\\ ") for path in paths) + "\n"


def main(directory, output, dependencies):
    root = Path(directory)
    names = sorted(path.relative_to(root).as_posix() for path in root.rglob("[!.]*.lua"))
    names = [name for name in names if not name.startswith(NOT_SHIPPED)]
    Path(output).write_text(c_source(root, names), encoding="utf-8")
    # With the folders listed, a new file is noticed too.
    files = [root / name for name in names]
    watched = files + sorted({file.parent for file in files})
    Path(dependencies).write_text(depfile(output, watched), encoding="utf-8")


main(*sys.argv[1:])
