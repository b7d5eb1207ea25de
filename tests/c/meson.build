# Each file is one program: see support/support.h.
c_tests = [
  'chain_test.c',
  'control_test.c',
  'copy_test.c',
  'curve_test.c',
  'decide_test.c',
  'definition_test.c',
  'fuzz_brain_test.c',
  'golden_test.c',
  'grid_test.c',
  'groups_test.c',
  'heap_test.c',
  'intervals_test.c',
  'jobs_test.c',
  'memory_test.c',
  'params_test.c',
  'planning_test.c',
  'planning_world_test.c',
  'record_test.c',
  'siege_test.c',
  'sources_test.c',
  'space_test.c',
  'trace_text_test.c',
  'village_test.c',
  'world_test.c',
]

test_support = declare_dependency(
  link_with: static_library(
    'support',
    files('support/heap.c', 'support/main.c', 'support/test_brain.c', 'support/village.c'),
    files('support/kitchen.c', 'support/test_trace.c'),
    files('golden/brains.c', 'golden/colony.c', 'golden/siege.c', 'golden/siege_brains.c'),
    include_directories: internal_headers,
    dependencies: check,
    build_by_default: false,
  ),
  include_directories: [internal_headers, include_directories('.')],
  dependencies: [utility_dep, check, dependency('threads')],
)

# These embed Lua.
lua_tests = []
if with_lua
  lua_tests = [
    'fuzz_save_test.c',
    'lua_growth_test.c',
    'lua_host_test.c',
    'lua_jobs_test.c',
    'lua_memory_test.c',
    'lua_open_test.c',
    'lua_record_test.c',
    'lua_space_test.c',
    'together_test.c',
  ]
  lua_test_support = declare_dependency(
    link_with: static_library(
      'lua_support',
      files('support/test_lua.c', 'support/lua_report_calls.c'),
      files('support/lua_source_calls.c', 'support/lua_world_calls.c'),
      dependencies: [utility_lua_dep, lua, test_support],
      build_by_default: false,
    ),
    dependencies: [utility_lua_dep, lua, test_support],
  )
endif

test_programs = []
foreach file : c_tests + lua_tests
  name = file.split('.')[0]
  support = file in lua_tests ? lua_test_support : test_support
  program = executable(name, file, dependencies: support, build_by_default: false)
  test(name, program, timeout: 300)
  test_programs += program
endforeach
alias_target('c-tests', test_programs)
