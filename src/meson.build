# The C libraries. Each layer lists its own files.

public_headers = include_directories('include')
internal_headers = include_directories('.', 'include')

core_sources = []
subdir('base')
subdir('kernels')
subdir('brain')
subdir('world')
subdir('binding')

have_core = core_sources.length() > 0
if have_core
core_static = static_library(
  'utility',
  core_sources,
  include_directories: internal_headers,
  dependencies: libm,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)

core_shared = shared_library(
  'utility',
  core_sources,
  c_args: '-DUT_BUILD_SHARED',
  include_directories: internal_headers,
  dependencies: libm,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
else
core_static = []
endif

utility_dep = declare_dependency(
  link_with: core_static,
  include_directories: public_headers,
  dependencies: libm,
)
