# The C libraries.

fs = import('fs')

public_headers = include_directories('include')
internal_headers = include_directories('.', 'include')

sources = {'core': [], 'module': [], 'host': [], 'script': [], 'studio': []}
foreach line : fs.read('sources.txt').split('\n')
  words = line.split()
  if words.length() > 0 and words[0] != '#'
    sources += {words[0]: sources[words[0]] + [words[1]]}
  endif
endforeach

# A target's flags come last, so these undo a -ffast-math in the flags of a whole game.
library_args = ['-DUT_NO_FAST_MATH'] + cc.get_supported_arguments(
  '-fno-fast-math',
  '-ffp-contract=off',
  '-fno-math-errno',
  '-fno-semantic-interposition',
)
library_options = {
  'include_directories': internal_headers,
  'gnu_symbol_visibility': 'hidden',
  'override_options': ['unity=off', 'b_lundef=false'],
  'install': true,
}

# The shared libraries are compiled apart from the static ones, which must export nothing. A
# subproject has no use for them. The soname has the first number, which is not the release's.
with_shared = not meson.is_subproject()
abi_version = fs.read('include/utility.h').split('#define UT_ABI_VERSION ')[1].split()[0]
release = meson.project_version().split('.')
shared_options = library_options + {'version': '.'.join(abi_version, release[1], release[2])}

core = static_library('utility', sources['core'], c_args: library_args, kwargs: library_options)
install_headers('include/utility.h')
utility_dep = declare_dependency(link_with: core, include_directories: public_headers, dependencies: libm)
meson.override_dependency('utility', utility_dep)

if with_shared
  shared_core = shared_library(
    'utility',
    sources['core'],
    c_args: [library_args, '-DUT_BUILD_SHARED'],
    dependencies: libm,
    kwargs: shared_options,
  )
  pkgconfig.generate(shared_core, description: 'Utility AI for games')
endif

if not with_lua
  subdir_done()
endif

microhttpd = dependency(
  'libmicrohttpd',
  version: '>=0.9.73',
  required: get_option('studio').disable_auto_if(meson.is_subproject()),
)
studio_sources = files(sources['studio'])

lua_folder = meson.project_source_root() / 'lua'
scripts = []
foreach name : sources['script']
  scripts += files(lua_folder / name)
endforeach
add_languages('c', native: true)
embed = executable('embed', 'preload/embed.c', native: true)
lua_files = custom_target(
  input: scripts,
  output: 'lua_files.c',
  command: [embed, '@OUTPUT@', lua_folder, sources['script']],
)

# The errors of a Lua that is compiled as C++ are exceptions, which pass through the binding.
# gcov would count the way out of each call as a branch.
binding_args = library_args
if host_machine.system() != 'emscripten' and not get_option('b_coverage')
  binding_args += cc.get_supported_arguments('-fexceptions')
endif

# It has the core inside, as the binding uses more of it than libutility exports.
core_with_lua = static_library(
  'utility-lua',
  [sources['module'], sources['host'], lua_files],
  objects: core.extract_all_objects(recursive: false),
  c_args: binding_args,
  dependencies: lua_headers,
  kwargs: library_options,
)
install_headers('include/utility_lua.h', 'include/utility_lua_cxx.h')

# The game links its own Lua, so neither this nor utility-lua.pc does.
utility_lua_dep = declare_dependency(
  link_with: core_with_lua,
  include_directories: public_headers,
  dependencies: [libm, lua_headers],
)
meson.override_dependency('utility-lua', utility_lua_dep)

# The Lua module compiles its entry again, to export it.
module_entry = files('binding/module.c')
module_objects = []
foreach name : sources['module']
  module_objects += name == 'binding/module.c' ? [] : core_with_lua.extract_objects(name)
endforeach

if with_shared
  shared_library(
    'utility-lua',
    [sources['module'], sources['host'], lua_files],
    objects: shared_core.extract_all_objects(recursive: false),
    c_args: [binding_args, '-DUT_BUILD_SHARED'],
    dependencies: [libm, lua_for_module],
    kwargs: shared_options,
  )

  # The headers of the Lua that it was built for are searched last, so they never hide the game's.
  lua_cflags = []
  pkg_config = find_program('pkg-config', required: false)
  if lua.type_name() == 'pkgconfig' and pkg_config.found() and not meson.is_cross_build()
    foreach flag : run_command(pkg_config, '--cflags-only-I', get_option('lua'), check: false).stdout().split()
      lua_cflags += cc.get_supported_arguments('-idirafter' + flag.substring(2))
    endforeach
  endif
  pkgconfig.generate(
    name: 'utility-lua',
    description: 'Utility AI for games that embed Lua. Link your Lua after it',
    libraries: ['-L${libdir}', '-lutility-lua'],
    libraries_private: libm,
    extra_cflags: lua_cflags,
    variables: {'lua': get_option('lua')},
  )
endif
