# Each file is one program: see support/support.h.
c_tests = [
  'enclose_test.c',
  'golden_test.c',
  'heap_test.c',
  'village_test.c',
  'world_test.c',
]

test_support = declare_dependency(
  link_with: static_library(
    'support',
    files('support/heap.c', 'support/main.c', 'support/village.c'),
    files('golden/brains.c', 'golden/colony.c'),
    include_directories: internal_headers,
    dependencies: check,
    build_by_default: false,
  ),
  include_directories: [internal_headers, include_directories('.')],
  dependencies: [utility_dep, check, dependency('threads')],
)

test_programs = []
foreach file : c_tests
  name = file.split('.')[0]
  program = executable(name, file, dependencies: test_support, build_by_default: false)
  test(name, program, timeout: 300)
  test_programs += program
endforeach
alias_target('c-tests', test_programs)
