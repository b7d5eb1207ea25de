# What scripts/bench builds besides the module. The native rows run under Lua 5.4 alone.
bench_programs = [module]

if lua_version == '5.4'
  bench_programs += shared_module(
    'bench_native',
    files('native/core.c', 'native/module.c', 'native/planning.c'),
    files('native/scalar.c', 'native/world.c'),
    name_prefix: '',
    name_suffix: 'so',
    dependencies: [utility_dep, lua_headers, dependency('threads'), cc.find_library('dl', required: false)],
    build_by_default: false,
  )
  bench_programs += shared_module(
    'bench_heap',
    'native/heap.c',
    name_prefix: '',
    name_suffix: 'so',
    dependencies: lua_headers,
    build_by_default: false,
  )
  # It is named and not looked for, since scripts/bench may install it after this was configured.
  bench_programs += shared_module(
    'bench_tcod',
    'native/tcod.c',
    name_prefix: '',
    name_suffix: 'so',
    dependencies: lua_headers,
    link_args: '-ltcod',
    build_by_default: false,
  )
endif

alias_target('bench-programs', bench_programs)
